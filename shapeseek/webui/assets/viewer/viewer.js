// The 3D view: unpacks what `buffers.py` sends, and joins the camera, the painters and the controls.

const ARRAY_TYPES = { float32: Float32Array, uint32: Uint32Array, uint16: Uint16Array, uint8: Uint8Array };
const PICK_PIXELS = 4;
const EYE_LEVEL_METRES = 2.15;

function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, which starts on a word
  const length = new DataView(buffer).getUint32(0, true);
  const { model, marks } = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const view = ({ name, type, offset, count }) => [name, new ARRAY_TYPES[type](buffer, 4 + length + offset, count)];
  return { model: { ...model, arrays: Object.fromEntries(model.arrays.map(view)) }, marks };
}

class Viewer {
  constructor(root, model) {
    Object.assign(this, { root, model, marks: [] });
    this.canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "3D view. Arrow keys turn it." });
    this.part("stage").replaceChildren(this.canvas);
    this.part("frame").classList.toggle("scene", "labels" in model);
    this.part("frame").dataset.state = "loading";
    this.gl = this.canvas.getContext("webgl2", { antialias: "runs" in model });
    this.resizing = new ResizeObserver(() => this.redraw());
    if (this.gl) this.start();
    else this.part("frame").dataset.state = "unsupported";
  }

  part(name) {
    return this.root.querySelector(`.${name}`);
  }

  async start() {
    this.paint = await ("runs" in this.model ? meshPainter : cloudPainter)(this.gl, this.model);
    this.connectControls();
    followGestures(this.canvas, this);
    this.resizing.observe(this.canvas);
  }

  connectControls() {
    const [floor, top] = [this.model.bounds[2], this.model.bounds[5]];
    const slider = Object.assign(this.part("cut"), { min: floor, max: top });
    // A low scan, such as a table top, has no ceiling to take off.
    slider.value = "labels" in this.model && top > EYE_LEVEL_METRES ? Math.max(EYE_LEVEL_METRES, top - 0.5) : top;
    this.part("controls").oninput = () => this.redraw();
    this.part("reset").onclick = () => {
      this.orbit = null;
      this.redraw();
    };
    this.part("legend").replaceChildren(
      ...[...classColours(this.model.labels ?? [])].map(([label, colour]) =>
        element("span", { style: `--colour: ${css(colour)}` }, label),
      ),
    );
  }

  settings() {
    const slider = this.part("cut");
    return {
      colouring: "labels" in this.model ? this.part("colourings input:checked").value : "colour",
      cutHeight: slider.valueAsNumber > slider.max - 1e-3 ? UNCUT : slider.valueAsNumber,
    };
  }

  move(change) {
    change(this.orbit);
    this.hover(NaN, NaN);
    this.redraw();
  }

  redraw() {
    this.pending ??= requestAnimationFrame(() => {
      this.pending = null;
      if (this.paint && this.canvas.clientWidth) this.draw();
    });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const settings = this.settings();
    this.orbit ??= new Orbit(this.model.bounds, "labels" in this.model ? 0.72 : 0.35, width / height);
    this.looks = objectLooks(this.model, this.marks, settings, this.orbit.eye());
    this.project = this.orbit.projector(width, height);
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.paint(this.orbit, this.looks);
    this.drawMarks();
    Object.assign(this.part("frame").dataset, { state: "drawn", colouring: settings.colouring });
  }

  /** WebGL's lines are one pixel wide and it has no text, so boxes and names lie over the canvas. */
  drawMarks() {
    const outlines = { target: "", anchor: "" };
    const names = [];
    for (const { object, role, box } of this.marks.toReversed()) {
      const spots = corners(box).map((corner) => this.project(...corner));
      if (spots.some(([, , depth]) => depth <= 0)) continue;
      spots.forEach(([x, y], index) => {
        for (const bit of [1, 2, 4].filter((bit) => index & bit))
          outlines[role] += `M${x},${y}L${spots[index - bit].slice(0, 2)}`;
      });
      const left = spots.reduce((sum, [x]) => sum + x, 0) / 8;
      const style = `left: ${left}px; top: ${Math.min(...spots.map(([, y]) => y))}px`;
      const name = element("span", { className: role, style }, this.model.labels[object]);
      name.style.background = css(ROLE_COLOURS[role].map((channel) => 0.8 * channel));
      names.push(name);
    }
    for (const [role, path] of Object.entries(outlines)) {
      this.part(`boxes .${role}`).setAttribute("d", path);
      this.part(`boxes .${role}`).setAttribute("stroke", css(ROLE_COLOURS[role]));
    }
    this.part("names").replaceChildren(...names);
  }

  /** The object of the nearest point that shows at a pixel, or -1. */
  objectAt(column, row) {
    if (!("labels" in this.model) || !this.looks || Number.isNaN(column)) return -1;
    const { positions, owners } = this.model.arrays;
    const pointPixels = (this.model.pointSize * FOCAL * this.canvas.clientHeight) / 4;
    let [nearest, found] = [Infinity, -1];
    for (let point = 0; point < owners.length; point++) {
      const [x, y, depth] = this.project(positions[3 * point], positions[3 * point + 1], positions[3 * point + 2]);
      const reach = Math.max(PICK_PIXELS, pointPixels / depth);
      if (depth <= 0 || depth >= nearest || Math.abs(x - column) > reach || Math.abs(y - row) > reach) continue;
      const { low, high } = this.looks[owners[point]];
      const place = positions.subarray(3 * point, 3 * point + 3);
      if (place.every((value, axis) => low[axis] <= value && value <= high[axis]))
        [nearest, found] = [depth, owners[point] - 1];
    }
    return found;
  }

  hover(column, row) {
    const label = this.model.labels?.[this.objectAt(column, row)];
    Object.assign(this.part("tip"), { textContent: label ?? "", style: `left: ${column}px; top: ${row}px` });
  }

  click(column, row) {
    const object = this.objectAt(column, row);
    if (object >= 0) this.onPick(object);
  }

  dispose() {
    this.paint = null;
    this.resizing.disconnect();
    this.gl?.getExtension("WEBGL_lose_context")?.loseContext(); // a page may hold only a few
  }
}

const viewers = new WeakMap();

export default function ({ data, parentElement: root, setTriggerValue }) {
  const { model, marks } = unpack(data);
  if (viewers.get(root)?.model.id !== model.id) {
    viewers.get(root)?.dispose();
    viewers.set(root, new Viewer(root, model));
  }
  Object.assign(viewers.get(root), { marks, onPick: (object) => setTriggerValue("picked", `${object}`) }).redraw();
  return () => {
    viewers.get(root)?.dispose();
    viewers.delete(root);
  };
}
