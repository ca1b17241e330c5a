// The shaders. Colours stay in sRGB throughout, as they do in the thumbnails.

const PREAMBLE = "#version 300 es\nprecision highp float;\n";

const CAMERA = `
  uniform mat3 axes;
  uniform vec3 eye;
  uniform vec2 focal, depths;
  vec3 inView(vec3 point) { return (point - eye) * axes; }
  vec4 onScreen(vec3 seen) {
    float near = depths.x, far = depths.y;
    return vec4(seen.xy * focal, (-seen.z * (far + near) - 2. * far * near) / (far - near), -seen.z);
  }`;

const MESH_SHADERS = [
  `${CAMERA}
  in vec3 positions; in vec4 colours; in vec2 uv;
  out vec3 seen; out vec4 paint; out vec2 spot;
  void main() {
    seen = inView(positions);
    paint = vec4(colours.rgb, max(colours.a, .3)); // clear glass must still show
    spot = uv;
    gl_Position = onScreen(seen);
  }`,
  `uniform sampler2D picture;
  uniform float glassPass;
  in vec3 seen; in vec4 paint; in vec2 spot;
  out vec4 pixel;
  void main() {
    vec4 colour = paint * texture(picture, spot);
    // Many files have no normals, or wind their faces both ways: this one always faces the viewer.
    vec3 normal = normalize(cross(normalize(dFdx(seen)), normalize(dFdy(seen))));
    bool glass = colour.a < .9;
    if (glass != (glassPass > 0.) || colour.a < .05) discard;
    float light = .48 + .42 * max(dot(normal, vec3(-.45, .7, .55)), 0.) + .22 * normal.z;
    pixel = vec4(colour.rgb * light, 1.) * (glass ? colour.a : 1.);
  }`,
];

// `looks` has a column for each object, after one for the points of none. Row 0 is a tint and its
// strength, and rows 1 and 2 are the corners of a box outside which the object's points are cut away.
const CLOUD_SHADERS = [
  `${CAMERA}
  uniform highp sampler2D looks;
  uniform float pointPixels;
  in vec3 positions; in vec4 colours; in float owners;
  out vec4 paint;
  vec4 look(int row) { return texelFetch(looks, ivec2(owners, row), 0); }
  void main() {
    vec3 seen = inView(positions);
    bool cut = any(lessThan(positions, look(1).xyz)) || any(greaterThan(positions, look(2).xyz));
    paint = vec4(mix(colours.rgb, look(0).rgb, look(0).a), 1.);
    gl_Position = cut ? vec4(2., 2., 2., 1.) : onScreen(seen);
    gl_PointSize = clamp(pointPixels / -seen.z, 1.5, 64.);
  }`,
  `in vec4 paint;
  out vec4 pixel;
  void main() {
    if (length(gl_PointCoord - .5) > .55) discard;
    pixel = paint;
  }`,
];

// Points have no normals to light. Darkening each pixel that lies behind its neighbours shows the form.
const RELIEF_SHADERS = [
  `void main() { gl_Position = vec4(gl_VertexID == 1 ? 3. : -1., gl_VertexID == 2 ? 3. : -1., 0., 1.); }`,
  `uniform highp sampler2D picture, depthMap;
  uniform vec2 depths;
  uniform float reach, relief;
  out vec4 pixel;
  float depth(vec2 offset) {
    float stored = texture(depthMap, (gl_FragCoord.xy + offset) / vec2(textureSize(depthMap, 0))).r;
    return depths.x * depths.y / (depths.y - stored * (depths.y - depths.x));
  }
  void main() {
    pixel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    if (pixel.a == 0.) return;
    float own = depth(vec2(0.)), behind = 0.;
    for (float turn = 0.; turn < 6.2; turn += .7854)
      behind += clamp(1. - depth(reach * vec2(cos(turn), sin(turn))) / own, 0., .025);
    pixel.rgb *= exp(-relief * behind);
  }`,
];
