// What every live figure does in the page. It is loaded after the figure's own script and keys.js, as one module.
const TICK = 250; // milliseconds between two looks at the kernel
const TICKS_TO_ASK = 1; // a touch need not cause a frame, so silence alone proves nothing
const TICKS_TO_WARN = 6;

/** After a shutdown, JupyterLab disposes of the channel without telling the widget. */
const isCutOff = (view) => !view.comm_live || view.comm?.jsServicesComm?.isDisposed;

/** Say so over the picture whenever it may not match the controls. */
function watchKernel(view, figure, el, signal) {
  const status = el.appendChild(document.createElement("p"));
  status.className = "svm-stopped";
  status.setAttribute("role", "alert");
  const cure = figure.closest("[data-wake]")?.dataset.wake ?? "run the notebook's cells again";
  let silence; // ticks since the first touch that the kernel has not answered

  function report() {
    let sentence = "";
    if (isCutOff(view)) sentence = `This figure has stopped. To wake it, ${cure}.`;
    else if (silence >= TICKS_TO_WARN) sentence = `Waiting for Python. If it is not busy, this figure has stopped: ${cure}.`;
    if (status.textContent !== sentence) status.textContent = sentence;
    el.classList.toggle("svm-stale", sentence !== "");
  }

  const clock = setInterval(() => {
    if (silence !== undefined) silence += 1;
    report();
    if (silence === TICKS_TO_ASK && !isCutOff(view)) view.send({});
  }, TICK);
  signal.addEventListener("abort", () => clearInterval(clock));
  for (const touch of ["pointerdown", "pointerup", "keydown", "change", "input"]) {
    figure.addEventListener(touch, () => (silence ??= 0), { capture: true, signal });
  }
  const answered = () => {
    silence = undefined;
    report();
  };
  view.on("change:frame msg:custom", answered, el);
}

async function render({ model, el }) {
  const view = await model.widget_manager.get_model(model.get("view").replace("IPY_MODEL_", ""));
  const removal = new AbortController();
  el.classList.add("svm-view");
  const cleanUp = show(view, el);
  // The controls are within reach only once the element is in the page, which is when it gains a size.
  const arrival = new ResizeObserver(() => {
    const figure = el.closest(".svm-live");
    if (!figure) return;
    arrival.disconnect();
    takeKeys(figure, removal.signal);
    nameControls(figure, removal.signal);
    watchKernel(view, figure, el, removal.signal);
  });
  arrival.observe(el);
  return () => {
    arrival.disconnect();
    removal.abort();
    view.off(null, null, el);
    cleanUp?.();
  };
}

export default { render };
