// The keyboard and the screen reader, for all the controls of a live figure.
const HANDLE = ".noUi-handle, .ui-slider-handle"; // a slider's, in ipywidgets 8 and 7

/** Keep a figure's keys from the notebook, where x would cut the cell. Esc hands them back. */
function takeKeys(figure, signal) {
  figure.dataset.lmSuppressShortcuts = "true";
  figure.tabIndex = -1;
  const onKey = (event) => {
    event.stopPropagation();
    if (event.key === "Escape") figure.parentElement.closest("[tabindex]")?.focus({ preventScroll: true });
  };
  // A slider's track and the explorer's plot take the pointer without taking the focus.
  const onRelease = ({ target }) => {
    const handle = target.closest(".slider-container")?.querySelector(HANDLE);
    if (handle || !figure.contains(document.activeElement)) (handle ?? figure).focus({ preventScroll: true });
  };
  figure.addEventListener("keydown", onKey, { signal });
  figure.addEventListener("pointerup", onRelease, { signal });
}

/** ipywidgets gives no accessible name to a slider's handle or to the player's buttons. */
function nameControls(figure, signal) {
  function name() {
    for (const slider of figure.querySelectorAll(".widget-slider")) {
      slider.querySelector(HANDLE)?.setAttribute("aria-label", slider.querySelector("label").textContent);
    }
    for (const player of figure.querySelectorAll(".widget-play")) {
      const names = player.children.length > 3 ? ["Play", "Pause", "Stop"] : ["Play or pause", "Stop"];
      names.forEach((text, i) => player.children[i]?.setAttribute("aria-label", text));
    }
  }
  const growth = new MutationObserver(name);
  growth.observe(figure, { childList: true, subtree: true });
  signal.addEventListener("abort", () => growth.disconnect());
  name();
}
