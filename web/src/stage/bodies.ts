/** Draws every monster and player in one instanced WebGL call. */

import { fitPixels } from "../dom";
import type { Camera } from "./camera";
import { OUTLINES } from "./shapes";

/** The size of an `Instance` in `web/engine/src/bodies.rs`. */
const STRIDE = 16;

const VERTEX = `#version 300 es
layout(location = 0) in vec2 place;
layout(location = 1) in vec4 colourAndShape;
layout(location = 2) in vec2 facingAndRadius;
uniform vec2 centre, screen;
uniform float scale, leastRadius;
uniform vec4 outlines[${OUTLINES.length}];
out vec2 offset;
flat out vec4 outline;
flat out vec3 colour;
flat out vec2 gaze;
flat out float radius, isPlayer, isWide, hasWings;

void main() {
  int shape = int(round(colourAndShape.a * 255.0));
  float angle = 6.2831853 * facingAndRadius.x;
  isPlayer = float(shape == 255);
  hasWings = float(shape >= 128 && shape < 255);
  outline = outlines[shape % 128 % outlines.length()];
  colour = colourAndShape.rgb;
  gaze = vec2(cos(angle), sin(angle));
  float tiles = 4.0 * facingAndRadius.y;
  isWide = float(tiles > 0.5);
  radius = max(tiles * scale, leastRadius);
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  offset = corner * (radius < 2.0 ? radius + 0.5 : (1.9 + 1.6 * hasWings) * radius + 2.0);
  gl_Position = vec4(((place - centre) * scale + offset) / screen * vec2(2, -2), 0, 1);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec2 offset;
flat in vec4 outline;
flat in vec3 colour;
flat in vec2 gaze;
flat in float radius, isPlayer, isWide, hasWings;
out vec4 pixel;
const vec3 ROCK = vec3(0.055, 0.063, 0.082), TEXT = vec3(0.9, 0.91, 0.93);

// Paints over the pixel, where this distance from an edge is negative.
void paint(vec3 ink, float outside) {
  pixel = mix(pixel, vec4(ink, 1), clamp(0.5 - outside, 0.0, 1.0));
}

float outsideBody(float size) {
  float sector = 6.2831853 / outline.x;
  float angle = mod(atan(offset.y, offset.x) - 6.2831853 * outline.y, 6.2831853);
  angle = sector - abs(mod(angle, 2.0 * sector) - sector);
  vec2 even = vec2(outline.z * size, 0), odd = outline.w * size * vec2(cos(sector), sin(sector));
  vec2 edge = normalize(odd - even);
  return dot(length(offset) * vec2(cos(angle), sin(angle)) - even, vec2(edge.y, -edge.x));
}

// How far ahead of the centre a point is, and how far to either side.
vec2 alongGaze(vec2 point) {
  return vec2(dot(point, gaze), abs(dot(point, vec2(-gaze.y, gaze.x))));
}

float outsideNose(float size) {
  vec2 at = alongGaze(offset);
  return max(max(0.7 * size - at.x, at.x - 1.8 * size), at.y - 0.27 * (1.8 * size - at.x));
}

// A crescent: one disc, less another behind it.
float outsideWings(vec2 point) {
  vec2 at = alongGaze(point) / radius;
  return radius * max(length(at + vec2(1.9, 0)) - 2.8, 3.9 - length(at + vec2(4.2, 0)));
}

void main() {
  pixel = vec4(0);
  float far = length(offset);
  if (radius < 2.0) {
    paint(colour, far - radius);
  } else if (isPlayer > 0.0) {
    paint(ROCK, far - 1.1 * radius - 1.0);
    paint(colour, min(far - 0.62 * radius, abs(far - radius) - max(0.1 * radius, 0.5)));
  } else {
    if (hasWings > 0.0) {
      paint(ROCK, outsideWings(offset - 0.4 * radius));
      paint(mix(colour, TEXT, 0.5), outsideWings(offset));
    }
    // The points of a wide body's shape would reach over whole tiles, so a disc shows its size.
    if (isWide > 0.0) {
      paint(ROCK, far - radius - 1.0);
      paint(mix(colour, ROCK, 0.45), far - radius);
    }
    float size = isWide > 0.0 ? 0.6 * radius : radius;
    float body = outsideBody(size), nose = radius < 3.0 ? 9.0 : outsideNose(size);
    paint(ROCK, body - 1.0);
    paint(colour, body);
    paint(ROCK, nose - 1.0);
    paint(TEXT, nose);
  }
}`;

export class Bodies {
  readonly #canvas: HTMLCanvasElement;
  readonly #gl: WebGL2RenderingContext;
  #program: WebGLProgram;

  constructor(canvas: HTMLCanvasElement, onRestore: () => void) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl)
      throw new Error("This browser has no WebGL 2, which draws the monsters. Is it turned off?");
    [this.#canvas, this.#gl, this.#program] = [canvas, gl, setUp(gl)];
    // Phones take the context away from a page in the background.
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#program = setUp(gl);
      onRestore();
    });
  }

  draw(instances: Uint8Array, camera: Camera): void {
    const [gl, ratio] = [this.#gl, fitPixels(this.#canvas)];
    const { width, height } = this.#canvas;
    const uniform = (name: string): WebGLUniformLocation | null =>
      gl.getUniformLocation(this.#program, name);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniform2f(uniform("centre"), ...camera.centre);
    gl.uniform2f(uniform("screen"), width, height);
    gl.uniform1f(uniform("scale"), camera.scale * ratio);
    gl.uniform1f(uniform("leastRadius"), camera.scale < 1.5 ? 0.5 : 0.9 * ratio);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, instances.length / STRIDE);
  }
}

function setUp(gl: WebGL2RenderingContext): WebGLProgram {
  const program = link(gl);
  gl.useProgram(program);
  gl.uniform4fv(gl.getUniformLocation(program, "outlines"), OUTLINES.flat());
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, STRIDE, 0);
  gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, STRIDE, 8);
  gl.vertexAttribPointer(2, 2, gl.UNSIGNED_SHORT, true, STRIDE, 12);
  for (const location of [0, 1, 2]) {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribDivisor(location, 1);
  }
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  return program;
}

function link(gl: WebGL2RenderingContext): WebGLProgram {
  const program = gl.createProgram();
  const attach = (type: number, source: string): void => {
    const shader = gl.createShader(type) as WebGLShader;
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  };
  attach(gl.VERTEX_SHADER, VERTEX);
  attach(gl.FRAGMENT_SHADER, FRAGMENT);
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
    throw new Error(`WebGL refused the page's shaders: ${gl.getProgramInfoLog(program)}`);
  }
  return program;
}
