// One answer at a time. Every keystroke is saved, and the page turns only once the mark is on disk.
import { setMaths } from "./maths.js";

const part = Object.fromEntries([...document.querySelectorAll("[id]")].map((one) => [one.id, one]));
const form = document.querySelector("form");
let questions, question, number;
let work = Promise.resolve(); // saves and turns happen one after another
let turns = 0; // that are under way

async function ask(path, options) {
  const reply = await fetch(path + location.search, options).catch(() => {
    throw new Error("The command has stopped. Run `svmlesson mark` again.");
  });
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.error);
  return content;
}

const pathOf = (one, k) => `/answers/${encodeURIComponent(one.name)}/${k}`;

function tell(sentence, fault = false) {
  part.status.textContent = sentence;
  part.status.classList.toggle("fault", fault);
}

function queue(step) {
  work = work.then(step).catch((error) => tell(`Not saved. ${error.message}`, true));
}

/** `html` comes from the server, which has escaped all that a student wrote. */
function fill(element, html) {
  element.innerHTML = html;
  setMaths(element);
}

function typed() {
  const text = part.points.value.trim().replace(",", ".");
  const points = text === "" ? null : Number(text);
  if (text !== "" && !(points >= 0 && points <= question.most)) throw new Error(`Give 0 to ${question.most} points.`);
  return { points, comment: part.comment.value.trim() };
}

function isSaved() {
  const { points, comment } = question.marks[number];
  const mark = typed();
  return mark.points === points && mark.comment === comment;
}

async function save() {
  while (!isSaved()) {
    const mark = typed();
    await ask(pathOf(question, number), { method: "PUT", body: JSON.stringify(mark) });
    question.marks[number] = mark;
  }
  showProgress();
  tell("Saved.");
}

function showProgress() {
  const marked = question.marks.filter((mark) => mark.points !== null).length;
  part.progress.textContent = `${marked} of ${question.marks.length} marked`;
}

async function show(one, k) {
  const { html, again } = await ask(pathOf(one, k));
  if (one !== question) for (const name of ["prompt", "model", "rubric"]) fill(part[name], one[name]);
  question = one;
  number = k;
  fill(part.answer, html);
  part.answer.parentElement.scrollTop = 0;
  part.again.hidden = !again;
  part.question.selectedIndex = questions.indexOf(one);
  part.place.textContent = `Answer ${k + 1} of ${one.marks.length}`;
  part.most.textContent = `of ${one.most}`;
  part.points.value = one.marks[k].points ?? "";
  part.comment.value = one.marks[k].comment;
  const comments = new Set(one.marks.map((mark) => mark.comment).filter(Boolean));
  part.comments.replaceChildren(...[...comments].map((comment) => new Option(comment)));
  showProgress();
  tell("");
  part.points.focus();
  part.points.select();
}

/** Save, then do `move`. Keys that are typed meanwhile would land on the wrong answer, so they are refused. */
function leave(move) {
  turns += 1;
  queue(async () => {
    try {
      await save();
      await move();
    } finally {
      turns -= 1;
      part.question.selectedIndex = questions.indexOf(question);
    }
  });
}

const turn = (by) => leave(() => show(question, (number + by + question.marks.length) % question.marks.length));

/** The rest of this question comes first, then its start, then the other questions. */
async function showUnmarked() {
  const places = (one) => one.marks.map((_, k) => [one, k]);
  const here = question ? places(question) : [];
  const order = [...here.slice(number + 1), ...here, ...questions.flatMap(places)];
  const unmarked = order.find(([one, k]) => one.marks[k].points === null);
  if (unmarked || !question) await show(...(unmarked ?? order[0]));
  if (!unmarked) tell("All marked. Press Ctrl-C in the terminal to update the results.");
}

form.onbeforeinput = () => turns === 0;
form.oninput = () => queue(save);
form.onsubmit = (event) => {
  event.preventDefault();
  leave(showUnmarked);
};
part.previous.onclick = () => turn(-1);
part.next.onclick = () => turn(1);
part.question.onchange = () => {
  const chosen = questions[part.question.selectedIndex];
  leave(() => show(chosen, Math.max(0, chosen.marks.findIndex((mark) => mark.points === null))));
};
addEventListener("keydown", (event) => {
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  turn(by);
});
addEventListener("beforeunload", (event) => part.status.matches(".fault") && event.preventDefault());

queue(async () => {
  ({ questions } = await ask("/questions"));
  part.question.append(...questions.map((one) => new Option(`${one.title} (${one.name})`)));
  await showUnmarked();
});
