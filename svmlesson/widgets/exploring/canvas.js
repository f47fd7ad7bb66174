// The explorer's page: tools, legend, figures and the pointer. It is loaded after paint.js and keyboard.js.
const REACH = 12; // how near the pointer must be to take hold of a point
const ERASER = 0;
const TOOLS = [1, -1, ERASER]; // the first two are the labels that they add
const HINT = "Click to add a point (Shift: the other class), drag to move one, right-click to remove one. Or Tab to the plot.";

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // strings become text, never markup
  return made;
}

function labelled(tag, name, draw) {
  const icon = Object.assign(element("canvas"), { width: 96, height: 66 });
  const pen = icon.getContext("2d", { willReadFrequently: true });
  pen.setTransform(3, 0, 0, 3, 48, 33);
  draw(pen);
  return element(tag, icon, element("span", name));
}

function show(view, el) {
  el.classList.add("svm-explorer");
  el.innerHTML = `<div class="svm-plot"><canvas role="application" tabindex="0"></canvas></div>
    <div class="svm-side">
      <div class="svm-tools" role="group" aria-label="What a click does"></div>
      <ul></ul><dl></dl><p class="svm-notice" role="status"></p>
    </div>
    <div class="svm-caption"></div><div class="svm-spoken" aria-live="polite"></div>`;
  const parts = ["canvas", ".svm-notice", ".svm-tools", "ul", "dl", ".svm-caption", ".svm-spoken"];
  const [canvas, notice, tools, legend, figures, caption, spoken] = parts.map((part) => el.querySelector(part));
  const pen = canvas.getContext("2d", { alpha: false });
  const look = view.get("look");
  const hint = element("div", HINT);
  // The pointer and the keyboard both work on this. It gains `layout`, `points`, `held` and `cross`.
  const plot = { locate, press, move, remove };
  let scene, sent, hovered;
  let tool = TOOLS[0];
  let waiting = false;
  let dragging = false;
  canvas.setAttribute("aria-label", `${view.get("alt")} ${KEYS}`);

  /** Paint once at the next screen refresh, however many changes come before it. */
  function repaint() {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      const frame = view.get("frame");
      const { layout, points } = plot;
      const width = Math.round((canvas.getBoundingClientRect().width || layout.width) * devicePixelRatio);
      const height = Math.round((width * layout.height) / layout.width);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      pen.setTransform(width / layout.width, 0, 0, height / layout.height, 0, 0);
      const cross = document.activeElement === canvas && plot.cross;
      paint(pen, { look, scene, layout, frame, points, lit: plot.held ?? hovered, cross });
      el.dataset.frame = frame.count;
    });
  }

  function choose(kind) {
    tool = kind;
    TOOLS.forEach((other, i) => tools.children[i].setAttribute("aria-pressed", other === tool));
  }

  function showScene() {
    scene = view.get("scene");
    plot.layout = measure(pen, scene);
    plot.cross = scene.view.map(([low, high]) => (low + high) / 2);
    canvas.style.aspectRatio = plot.layout.width / plot.layout.height;
    caption.replaceChildren(hint, scene.caption);
    legend.replaceChildren(...legendEntries(look, scene).map((entry) => labelled("li", ...entry)));
    const eraser = (pen) => {
      for (const side of [-5, 5]) pen.moveTo(-5, side), pen.lineTo(5, -side);
      stroke(pen, look.margin, 2);
    };
    const buttons = TOOLS.map((kind, i) => {
      const mark = kind === ERASER ? eraser : (pen) => paintPoint(pen, look, 0, 0, kind, 7);
      const button = labelled("button", scene.names[i] ?? "remove", mark);
      button.title = kind === ERASER ? "A click removes a point" : `A click adds a point of ${scene.names[i]}`;
      button.onclick = () => choose(kind);
      return button;
    });
    tools.replaceChildren(...buttons);
    choose(tool);
    repaint();
  }

  function showPoints() {
    if (view.get("points") === sent) return;
    plot.points = structuredClone(view.get("points"));
    hovered = plot.held = undefined;
    repaint();
  }

  function showFrame() {
    const frame = view.get("frame");
    notice.textContent = frame.notice;
    const rows = Object.entries(frame.figures);
    figures.replaceChildren(...rows.flatMap(([name, value]) => [element("dt", name), element("dd", value)]));
    repaint();
  }

  /** While the kernel is busy, ipywidgets holds back all but the newest of these. */
  function send() {
    sent = structuredClone(plot.points);
    view.set("points", sent);
    view.save_changes();
    repaint();
  }

  /** A place on the canvas in the scene's coordinates, kept within the axes, and the nearest point within reach. */
  function locate(u, v, reach = REACH) {
    const { layout, points } = plot;
    const uInside = Math.min(Math.max(u, layout.left), layout.left + PLOT.width);
    const vInside = Math.min(Math.max(v, PLOT.top), PLOT.top + PLOT.height);
    let nearest;
    for (const point of points) {
      const [pu, pv] = layout.toCanvas(point[0], point[1]);
      const distance = Math.hypot(pu - u, pv - v);
      if (distance < reach) [nearest, reach] = [point, distance];
    }
    const inside = Math.hypot(u - uInside, v - vInside) < 0.5;
    return { place: layout.toScene(uInside, vInside), inside, nearest };
  }

  /** Use the tool: remove the nearest point, or take hold of it or of a new one. */
  function press({ place, inside, nearest }, otherClass) {
    if (tool === ERASER) return remove(nearest);
    plot.held = nearest;
    if (nearest || !inside) return;
    plot.held = [...place, otherClass ? -tool : tool];
    plot.points.push(plot.held);
    send();
  }

  function move(place) {
    plot.held.splice(0, 2, ...place);
    send();
  }

  function remove(point) {
    plot.held = undefined;
    if (!point) return;
    plot.points.splice(plot.points.indexOf(point), 1);
    send();
  }

  function underPointer(event) {
    const box = canvas.getBoundingClientRect();
    const u = ((event.clientX - box.left) * plot.layout.width) / box.width;
    const v = ((event.clientY - box.top) * plot.layout.height) / box.height;
    return locate(u, v, event.pointerType === "touch" ? 2 * REACH : REACH);
  }

  function letGo() {
    dragging = false;
    plot.held = undefined;
    repaint();
  }

  canvas.onpointerdown = (event) => {
    if (event.button === 2 || event.ctrlKey) return remove(underPointer(event).nearest);
    if (event.button !== 0) return;
    press(underPointer(event), event.shiftKey);
    dragging = true;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const { place, inside, nearest } = underPointer(event);
    if (dragging && plot.held) move(place);
    else if (hovered !== nearest) (hovered = nearest), repaint();
    if (tool === ERASER) canvas.style.cursor = hovered ? "pointer" : "";
    else canvas.style.cursor = dragging ? "grabbing" : hovered ? "grab" : inside ? "crosshair" : "";
  };
  canvas.onpointerup = canvas.onpointercancel = letGo;
  canvas.onpointerleave = () => ((hovered = undefined), repaint());
  // Keep JupyterLab from opening its menu, or selecting cells on a Shift-click.
  canvas.oncontextmenu = canvas.onmousedown = (event) => (event.preventDefault(), event.stopPropagation());

  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !pressKey(event, plot)) return;
    event.preventDefault();
    spoken.textContent = describeCross(plot, scene);
    repaint();
  };
  canvas.onfocus = () => {
    hint.textContent = KEYS;
    repaint();
  };
  canvas.onblur = () => {
    hint.textContent = HINT;
    letGo();
  };

  const resets = () => choose(TOOLS[0]);
  for (const [name, react] of Object.entries({ scene: showScene, points: showPoints, frame: showFrame, resets })) {
    view.on(`change:${name}`, react, el);
    react();
  }
  const resizing = new ResizeObserver(repaint);
  resizing.observe(canvas);
  return () => resizing.disconnect();
}
