// Making elements and telling the user. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (label, onclick, properties) => make("button", { type: "button", onclick, ...properties }, label);
export const counted = (number) => number.toLocaleString("en");

/** The text, with each of the ordered parts {start, end} replaced by what `wrap` makes of it. */
export function wrapped(text, parts, wrap) {
  const nodes = [];
  let done = 0;
  for (const [index, part] of parts.entries()) {
    if (part.start < done) continue;
    nodes.push(text.slice(done, part.start), wrap(text.slice(part.start, part.end), part, index));
    done = part.end;
  }
  return [...nodes, text.slice(done)];
}

/** It starts near `left`, as far as the window allows. */
export function placeUnder(element, above, left = above.getBoundingClientRect().left) {
  element.style.left = `${Math.max(4, Math.min(left, document.body.clientWidth - element.offsetWidth - 4))}px`;
  element.style.top = `${above.getBoundingClientRect().bottom + scrollY + 4}px`;
}

let timer;

/** A fault stays until it is clicked, or something else is said. */
export function say(text, fault = false) {
  Object.assign($("message"), { textContent: text, className: fault ? "fault" : "", onclick: () => say("") });
  clearTimeout(timer);
  if (!fault) timer = setTimeout(() => $("message").replaceChildren(), 4000);
}
