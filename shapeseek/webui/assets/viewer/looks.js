// How each object of a scene is tinted, and how much of it is cut away.

const ROLE_COLOURS = { target: [1, 0.2, 0.55], anchor: [0, 0.75, 0.95] };
const STRUCTURE_COLOURS = { wall: [0.82, 0.82, 0.85], floor: [0.66, 0.66, 0.7], ceiling: [0.9, 0.9, 0.92] };
const UNOWNED_COLOUR = [0.5, 0.5, 0.53];
const UNCUT = 1e9;
const WALL_METRES = 0.25;

const css = (colour) => `rgb(${colour.map((channel) => 255 * channel).join(" ")})`;

/** Steps of the golden angle keep any run of numbers far apart in hue. */
function distinctColour(number) {
  const [hue, depth] = [3.6 + 2.39996 * number, 0.62 - 0.09 * (number % 3)];
  return [0, 1, 2].map((channel) => depth + 0.34 * Math.cos(hue - (2 * Math.PI * channel) / 3));
}

/** Each label's colour, for the labels of things: the commonest first. */
function classColours(labels) {
  const counts = new Map();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const things = [...counts.keys()].filter((label) => !Object.hasOwn(STRUCTURE_COLOURS, label));
  things.sort((a, b) => counts.get(b) - counts.get(a));
  return new Map(things.map((label, number) => [label, distinctColour(number)]));
}

/** A tint and a box to keep for the points of no object, and then for each object. */
function objectLooks({ labels = [], bounds }, marks, { colouring, cutHeight }, eye) {
  const classes = classColours(labels);
  return [null, ...labels].map((label, column) => {
    const mark = marks.find((one) => one.object === column - 1);
    const [low, high] = [Array(3).fill(-UNCUT), [UNCUT, UNCUT, mark ? UNCUT : cutHeight]];
    if (!mark && cutHeight < UNCUT) {
      if (label === "ceiling") high[2] = -UNCUT;
      // As in a doll's house, the outer walls between the viewer and the room are left out.
      for (const axis of label === "wall" ? [0, 1] : []) {
        if (eye[axis] < bounds[axis]) low[axis] = bounds[axis] + WALL_METRES;
        if (eye[axis] > bounds[axis + 3]) high[axis] = bounds[axis + 3] - WALL_METRES;
      }
    }
    let tint = mark ? [...ROLE_COLOURS[mark.role], mark.role === "target" ? 0.6 : 0.45] : [0, 0, 0, 0];
    if (colouring !== "colour") {
      const own = colouring === "classes" ? classes.get(label) : distinctColour(column);
      tint = [...(classes.has(label) ? own : (STRUCTURE_COLOURS[label] ?? UNOWNED_COLOUR)), 0.93];
    }
    return { tint, low, high };
  });
}
