// WebGL: one painter for meshes and one for point clouds.

/** Returns a function that makes the program current and sets its uniforms: numbers, or a texture. */
function compile(gl, [vertex, fragment], arrays = {}) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, PREAMBLE + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  const inputs = upload(gl, program, arrays);

  return (uniforms) => {
    gl.useProgram(program);
    gl.bindVertexArray(inputs);
    let units = 0;
    for (const [name, value] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(program, name);
      if (value instanceof WebGLTexture) {
        gl.activeTexture(gl.TEXTURE0 + units);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(location, units++);
      } else if (value.length === 9) gl.uniformMatrix3fv(location, false, value);
      else gl[`uniform${value.length ?? 1}fv`](location, [value].flat());
    }
  };
}

function upload(gl, program, arrays) {
  const inputs = gl.createVertexArray();
  gl.bindVertexArray(inputs);
  const layouts = {
    positions: [3, gl.FLOAT, false],
    colours: [4, gl.UNSIGNED_BYTE, true],
    uv: [2, gl.FLOAT, false],
    owners: [1, gl.UNSIGNED_SHORT, false],
  };
  for (const name of ["faces", ...Object.keys(layouts)].filter((name) => name in arrays)) {
    const target = name === "faces" ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER;
    gl.bindBuffer(target, gl.createBuffer());
    gl.bufferData(target, arrays[name], gl.STATIC_DRAW);
    if (name === "faces") continue;
    const location = gl.getAttribLocation(program, name);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, ...layouts[name], 0, 0);
  }
  return inputs;
}

/** A new texture, bound and unfiltered. */
function plainTexture(gl) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  return texture;
}

function cameraUniforms(gl, orbit) {
  return {
    axes: orbit.axes().flat(),
    eye: orbit.eye(),
    focal: [(FOCAL * gl.canvas.height) / gl.canvas.width, FOCAL],
    depths: [orbit.distance / 40, orbit.distance + 3 * orbit.size],
  };
}

function beginFrame(gl) {
  gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
  gl.enable(gl.DEPTH_TEST);
  gl.depthMask(true);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
}

async function meshPainter(gl, { runs, arrays }) {
  const use = compile(gl, MESH_SHADERS, arrays);
  const white = new ImageData(new Uint8ClampedArray(4).fill(255), 1);
  const decode = (bytes) => createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" });
  const images = await Promise.all(runs.map((run) => (run.image ? decode(arrays[run.image]) : white)));
  const pictures = images.map((image) => {
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    gl.generateMipmap(gl.TEXTURE_2D);
    return texture;
  });
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);

  return (orbit) => {
    beginFrame(gl);
    for (const glassPass of [0, 1]) {
      gl.depthMask(!glassPass);
      runs.forEach((run, index) => {
        use({ ...cameraUniforms(gl, orbit), glassPass, picture: pictures[index] });
        gl.drawElements(gl.TRIANGLES, 3 * run.count, gl.UNSIGNED_INT, 12 * run.first);
      });
    }
  };
}

function cloudPainter(gl, { pointSize, arrays }) {
  const [usePoints, useRelief] = [compile(gl, CLOUD_SHADERS, arrays), compile(gl, RELIEF_SHADERS)];
  const [looks, picture, depthMap] = [0, 1, 2].map(() => plainTexture(gl));
  const offscreen = gl.createFramebuffer();
  const fill = (texture, storage, width, height, format, type, data = null) => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, storage, width, height, 0, format, type, data);
  };

  return (orbit, objectLooks) => {
    const { width, height } = gl.canvas;
    fill(picture, gl.RGBA8, width, height, gl.RGBA, gl.UNSIGNED_BYTE);
    fill(depthMap, gl.DEPTH_COMPONENT24, width, height, gl.DEPTH_COMPONENT, gl.UNSIGNED_INT);
    const rows = ["tint", "low", "high"].flatMap((row) => objectLooks.flatMap((look) => [...look[row], 0].slice(0, 4)));
    fill(looks, gl.RGBA32F, objectLooks.length, 3, gl.RGBA, gl.FLOAT, new Float32Array(rows));

    gl.bindFramebuffer(gl.FRAMEBUFFER, offscreen);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, picture, 0);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depthMap, 0);
    beginFrame(gl);
    const camera = cameraUniforms(gl, orbit);
    const pointPixels = (pointSize * FOCAL * height) / 2;
    usePoints({ ...camera, looks, pointPixels });
    gl.drawArrays(gl.POINTS, 0, arrays.owners.length);

    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    beginFrame(gl);
    useRelief({ picture, depthMap, depths: camera.depths, reach: 2 * devicePixelRatio, relief: 4 });
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}
