{
 "experiment": "tiny",
 "languages": {
  "source": "mg",
  "target": "en"
 },
 "train": [
  {
   "source": "train.mg",
   "target": "train.en"
  }
 ],
 "tune": [
  {
   "source": "tune.mg",
   "target": "tune.en"
  }
 ],
 "test": {
  "new": [
   {
    "source": "new.mg",
    "target": "new.en"
   }
  ]
 },
 "monolingual": {
  "source": [
   {
    "files": "mono.mg"
   }
  ],
  "target": [
   {
    "files": "mono.en"
   }
  ]
 },
 "systems": [
  "baseline",
  "joint",
  "joint-plus"
 ],
 "phrases": {
  "max_length": 2
 },
 "language_model": {
  "order": 2,
  "prune": [
   0
  ]
 },
 "tuning": {
  "runs": 1,
  "iterations": 2,
  "nbest": 20
 }
}
