// Shows one slide at a time, fits it to the screen and listens to the keys.
const LARGEST = 1.3; // a slide with room to spare is enlarged, for the back row
const SMALLEST = 0.7; // below this it scrolls instead
const SMALLEST_WITH_CODE = 0.9;
const STEP = 0.025;
const CONTROL = "input:not([type=checkbox]), select, textarea, [role=slider], [role=application], [contenteditable=true]";

const stage = document.getElementById("stage");
const slides = [...stage.querySelectorAll(".slide")];
const folds = (slide) => [...slide.querySelectorAll(".prose details")];
let current = 0;
let pressed = false;

/** Give the slide the largest scale at which it fits. Folds count as open, so that opening one moves nothing. */
function fit() {
  if (pressed) return; // never move a figure under the pointer
  const slide = slides[current];
  const room = slide.querySelector(".room");
  const content = room.firstElementChild;
  const shut = folds(slide).filter((fold) => !fold.open);
  const smallest = document.body.classList.contains("with-code") ? SMALLEST_WITH_CODE : SMALLEST;
  const { offsetWidth: width, offsetHeight: height } = room;
  const fitsAt = (scale) => {
    content.style.width = `${width / scale}px`;
    return content.offsetHeight * scale <= height && content.scrollWidth <= content.offsetWidth + 1;
  };
  shut.forEach((fold) => (fold.open = true));
  content.classList.add("airy");
  content.classList.toggle("airy", fitsAt(LARGEST));
  let scale = LARGEST;
  while (!fitsAt(scale) && scale > smallest) scale = +(scale - STEP).toFixed(3);
  const scrolls = !fitsAt(scale);
  if (scrolls) content.style.width = `${(width - 20) / scale}px`; // room for the scroll bar
  shut.forEach((fold) => (fold.open = false));
  room.classList.toggle("scrolls", scrolls);
  content.style.transform = `scale(${scale})`;
  slide.dataset.scale = scale;
}

function show(index) {
  const next = Math.min(Math.max(index, 0), slides.length - 1);
  if (next !== current) document.activeElement.blur();
  current = next;
  slides.forEach((slide, i) => (slide.inert = i !== current));
  document.getElementById("place").textContent = `${current + 1} / ${slides.length}`;
  document.getElementById("progress").style.width = `${(100 * (current + 1)) / slides.length}%`;
  history.replaceState(null, "", `/#${current + 1}`); // this also takes the token off the projector
  fit();
}

const forward = () => show(current + 1);
const back = () => show(current - 1);
const black = () => document.body.classList.toggle("black");
const ALWAYS = { PageDown: forward, PageUp: back };
const MOVES = {
  ArrowRight: forward,
  ArrowDown: forward,
  " ": forward,
  ArrowLeft: back,
  ArrowUp: back,
  Home: () => show(0),
  End: () => show(slides.length),
};
const LETTERS = {
  a: () => folds(slides[current]).forEach((fold) => (fold.open = !fold.open)),
  b: black,
  ".": black,
  c: () => (document.body.classList.toggle("with-code"), fit()),
  f: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
  "?": () => document.getElementById("keys").togglePopover(),
};

function actionFor({ key, target }) {
  if (key in ALWAYS) return ALWAYS[key];
  if (key in MOVES) {
    const presses = key === " " && target.matches(".slide :is(button, summary, input):focus-visible");
    return presses || target.closest(CONTROL) ? undefined : MOVES[key];
  }
  const types = target.closest(CONTROL) && !target.matches("select, [role=slider], [role=application]");
  return types ? undefined : LETTERS[key.toLowerCase()];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") return document.activeElement.blur();
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation(); // or Page Down would move a slider too
  action();
}

for (const slide of slides) {
  // The heading stays outside what is scaled, so that it keeps its size and place from slide to slide.
  const heading = slide.querySelector(".prose:first-child > :is(h1, h2, h3, h4):first-child");
  if (heading) slide.querySelector("header").append(heading);
  for (const link of slide.querySelectorAll("a[href]")) {
    if (link.origin === location.origin) link.removeAttribute("href"); // other notebooks are not served
    else link.target = "_blank";
  }
  const resized = new ResizeObserver(() => slide.inert || requestAnimationFrame(fit));
  resized.observe(slide.querySelector(".content"));
}
document.title = stage.querySelector("h1")?.textContent ?? document.title;
document.getElementById("lesson").textContent = document.title;
for (const button of stage.querySelectorAll("footer button")) {
  button.onclick = () => (button.blur(), { ...ALWAYS, ...LETTERS }[button.dataset.key]());
}

const fillWindow = () => (stage.style.scale = Math.min(innerWidth / 1280, innerHeight / 720));
const followAddress = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("keydown", onKey, true);
addEventListener("resize", fillWindow);
addEventListener("hashchange", followAddress);
addEventListener("pointerdown", (event) => (pressed = event.button === 0), true);
for (const end of ["pointerup", "pointercancel", "keyup"]) {
  addEventListener(end, () => ((pressed = false), requestAnimationFrame(fit)), true);
}
fillWindow();
followAddress();
