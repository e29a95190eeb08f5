# A few very common words of some languages, by which `adika check` sees that the two sides are swapped.
en: the and of to that with is for was it
es: el los las y del que por con una es
fr: le les et des du est une dans pour qui
pt: o os do da não que em uma para com
de: der die und das ist nicht den mit ein zu
ru: и в не на что с он как это по
id: yang dan di itu dengan untuk tidak ini dari akan
sw: na ya wa kwa katika ni za kuwa la kama
mg: ny sy ary izay amin' dia tsy ho fa ireo
