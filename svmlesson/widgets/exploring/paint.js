// Drawing: marks, axes and one whole picture. Lengths are in the canvas's own units, before any scaling.
const PLOT = { width: 600, height: 400, top: 8, right: 14, bottom: 50 };
const FONT = "system-ui, sans-serif";

/** A typed array from its bytes in Base64. */
function unpack(Type, text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Type(bytes.buffer);
}

function stroke(pen, colour, width, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
}

/** A disc for the positive class and a triangle for the negative; hollow if it is held out. */
function paintPoint(pen, look, x, y, label, r, hollow = false) {
  pen.beginPath();
  if (label > 0) pen.arc(x, y, r, 0, 2 * Math.PI);
  else for (const [dx, dy] of [[0, -1.35], [1.2, 0.8], [-1.2, 0.8]]) pen.lineTo(x + dx * r, y + dy * r);
  pen.closePath();
  pen.fillStyle = look.classes[label > 0 ? 0 : 1];
  if (!hollow) pen.fill();
  stroke(pen, hollow ? pen.fillStyle : look.edge, hollow ? 1.1 : 0.7);
}

/** A circle round a free support vector, or a square round a bounded one. */
function paintRing(pen, look, x, y, r, bounded) {
  pen.beginPath();
  if (bounded) pen.rect(x - 0.8 * r, y - 0.8 * r, 1.6 * r, 1.6 * r);
  else pen.arc(x, y, r, 0, 2 * Math.PI);
  stroke(pen, bounded ? look.bounded : look.free, bounded ? 1.4 : 1.7);
}

function strokeLevel(pen, look, boundary) {
  if (boundary) stroke(pen, look.boundary, 2.8);
  else stroke(pen, look.margin, 1.7, [7, 5]);
}

/** The canvas's size for a scene, and the maps between the scene's coordinates and the canvas's. */
function measure(pen, scene) {
  pen.font = `15px ${FONT}`;
  const left = 38 + Math.max(14, ...scene.ticks[1].map(([, text]) => pen.measureText(text).width));
  const [[x0, x1], [, y1]] = scene.view;
  const scale = PLOT.width / (x1 - x0);
  return {
    left,
    width: left + PLOT.width + PLOT.right,
    height: PLOT.top + PLOT.height + PLOT.bottom,
    toCanvas: (x, y) => [left + (x - x0) * scale, PLOT.top + (y1 - y) * scale],
    toScene: (u, v) => [x0 + (u - left) / scale, y1 - (v - PLOT.top) / scale],
  };
}

function paintAxes(pen, look, scene, { left, toCanvas }) {
  const bottom = PLOT.top + PLOT.height;
  Object.assign(pen, { fillStyle: look.ink, font: `15px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  pen.beginPath();
  pen.rect(left, PLOT.top, PLOT.width, PLOT.height);
  for (const [x, text] of scene.ticks[0]) {
    const [u] = toCanvas(x, 0);
    pen.moveTo(u, bottom);
    pen.lineTo(u, bottom + 5);
    pen.fillText(text, u, bottom + 17, PLOT.width / scene.ticks[0].length - 6);
  }
  pen.textAlign = "right";
  for (const [y, text] of scene.ticks[1]) {
    const [, v] = toCanvas(0, y);
    pen.moveTo(left, v);
    pen.lineTo(left - 5, v);
    pen.fillText(text, left - 9, v);
  }
  stroke(pen, look.margin, 1);
  Object.assign(pen, { font: `17px ${FONT}`, textAlign: "center" });
  pen.fillText(scene.axis_labels[0], left + PLOT.width / 2, bottom + 39, PLOT.width);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(scene.axis_labels[1], -PLOT.top - PLOT.height / 2, 12, PLOT.height);
  pen.restore();
}

/** The tints of f, which the browser smooths as it enlarges them. */
function paintField(pen, look, frame, left) {
  const [rows, columns] = frame.grid;
  const tints = unpack(Uint32Array, look.tints);
  const colours = Uint32Array.from(unpack(Uint8Array, frame.field), (level) => tints[level]);
  const tile = new OffscreenCanvas(columns, rows);
  const pixels = new ImageData(new Uint8ClampedArray(colours.buffer), columns);
  tile.getContext("2d", { willReadFrequently: true }).putImageData(pixels, 0, 0);
  pen.save();
  pen.transform(1, 0, 0, -1, left, PLOT.top + PLOT.height);
  pen.drawImage(tile, 0.5, 0.5, columns - 1, rows - 1, 0, 0, PLOT.width, PLOT.height);
  pen.restore();
}

/** The margins f = ±1 and the boundary f = 0. */
function paintLines(pen, look, frame, left) {
  const cell = PLOT.width / (frame.grid[1] - 1);
  for (const level of [2, 1, 0]) {
    const line = unpack(Float32Array, frame.lines[level]);
    pen.beginPath();
    for (let i = 0; i < line.length; i += 2) {
      const place = [left + cell * line[i], PLOT.top + PLOT.height - cell * line[i + 1]];
      if (Number.isNaN(line[i - 2])) pen.moveTo(...place);
      else pen.lineTo(...place); // a canvas ignores NaN
    }
    strokeLevel(pen, look, level === 0);
  }
}

/** The keyboard's place, open in the middle so that it hides no point. */
function paintCross(pen, look, u, v) {
  pen.beginPath();
  for (const [du, dv] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    pen.moveTo(u + 9 * du, v + 9 * dv);
    pen.lineTo(u + 24 * du, v + 24 * dv);
  }
  stroke(pen, "white", 6);
  stroke(pen, look.ink, 2.5);
}

/** `points` is a list of [x, y, label]. `lit` is the one that is pointed at or held, and `cross` the keyboard's place. */
function paint(pen, { look, scene, layout, frame, points, lit, cross }) {
  pen.fillStyle = "white";
  pen.fillRect(0, 0, layout.width, layout.height);
  pen.save();
  pen.beginPath();
  pen.rect(layout.left, PLOT.top, PLOT.width, PLOT.height);
  pen.clip();
  if (frame.field) paintField(pen, look, frame, layout.left);
  const crowded = points.length > 220;
  const r = crowded ? 3.8 : points.length > 40 ? 5 : 7;
  const places = points.map(([x, y]) => layout.toCanvas(x, y));
  pen.globalAlpha = crowded ? 0.45 : 0.8;
  for (const [x, y, label] of scene.held_out) paintPoint(pen, look, ...layout.toCanvas(x, y), label, 0.58 * r, true);
  // Just after a point is added or removed, the last fit's rings belong to other points.
  const sizes = unpack(Float32Array, frame.rings ?? "");
  const rings = sizes.length === points.length ? sizes : [];
  const squares = rings.filter((size) => size < 0).length;
  rings.forEach((size, i) => {
    pen.globalAlpha = size < 0 ? Math.min(1, Math.sqrt(40 / squares)) : 1; // many would merge into a blot
    if (size) paintRing(pen, look, ...places[i], r * (1.45 + 0.85 * Math.abs(size)), size < 0);
  });
  pen.globalAlpha = 1;
  if (frame.lines && !crowded) paintLines(pen, look, frame, layout.left);
  points.forEach((point, i) => paintPoint(pen, look, ...places[i], point[2], point === lit ? r + 2.5 : r));
  if (frame.lines && crowded) paintLines(pen, look, frame, layout.left);
  if (cross) paintCross(pen, look, ...layout.toCanvas(...cross));
  pen.restore();
  paintAxes(pen, look, scene, layout);
}

/** The legend's entries, as a name and a function that draws its mark round the origin. */
function legendEntries(look, scene) {
  const level = (boundary) => (pen) => {
    pen.moveTo(-15, 0);
    pen.lineTo(15, 0);
    strokeLevel(pen, look, boundary);
  };
  const heldOut = (pen) => [1, -1].forEach((label) => paintPoint(pen, look, -7 * label, 0, label, 3.5, true));
  return [
    scene.held_out.length && ["held out", heldOut],
    ["boundary, f = 0", level(true)],
    ["margins, f = ±1", level(false)],
    [scene.hard ? "support vector" : "free, 0 < α < C", (pen) => paintRing(pen, look, 0, 0, 9, false)],
    !scene.hard && ["bounded, α = C", (pen) => paintRing(pen, look, 0, 0, 10, true)],
    ["larger ring, larger α", (pen) => [[-10, 4], [6, 8]].forEach(([x, r]) => paintRing(pen, look, x, 0, r))],
  ].filter(Boolean);
}

