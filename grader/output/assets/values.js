// Unpacks what packing.cpp and values.cpp wrote. The PNGs never pass through a canvas, because browsers that guard
// against fingerprinting add noise to what is read back from one.
const RIGHT = 0, UNWRITTEN = 2;
const ARRAYS = {u8: Uint32Array, u16: Uint32Array, u32: Uint32Array, i32: Int32Array, f32: Float32Array};

function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

function predicted(filter, left, above, corner) {
  if (filter < 4) return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? above : (left + above) >> 1;
  const a = Math.abs(above - corner), b = Math.abs(left - corner), c = Math.abs(left + above - 2 * corner);
  return a <= b && a <= c ? left : b <= c ? above : corner;
}

async function greyPixels(png) {
  const view = new DataView(png.buffer), width = view.getUint32(16), height = view.getUint32(20), chunks = [];
  const IDAT = 0x49444154;
  for (let at = 8; at < png.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === IDAT) chunks.push(png.subarray(at + 8, at + 8 + view.getUint32(at)));
  }
  const stream = new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate"));
  const rows = new Uint8Array(await new Response(stream).arrayBuffer()), pixels = new Uint8Array(width * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const filter = rows[from++];
    for (let x = 0; x < width; x++, to++) {
      pixels[to] = rows[from++] + predicted(filter, x && pixels[to - 1], y && pixels[to - width],
                                            x && y && pixels[to - width - 1]);
    }
  }
  return pixels;
}

async function unpackPlane(element, squares) {
  const {role, name, type = "u32", values = ""} = element.dataset;
  const channels = Number(element.dataset.channels ?? 1), depth = Number(element.dataset.bytes);
  let words = new Uint32Array(squares * channels);
  const pixels = depth > 0 ? await greyPixels(bytesOf(element.textContent)) : null;
  for (let plane = 0; plane < channels * depth; plane++) {
    const channel = Math.floor(plane / depth), shift = 8 * (plane % depth);
    for (let i = 0; i < squares; i++) words[i * channels + channel] |= pixels[plane * squares + i] << shift;
  }
  const byRank = new Uint32Array(bytesOf(values).buffer);
  if (byRank.length > 0) words = words.map(rank => byRank[rank]);
  return {role, name, type, channels, words, width: Number(element.dataset.width), values: new ARRAYS[type](words.buffer)};
}

// A surface is a grid of cells. It has values for one cell of each square of step x step.
async function unpackSurface(element) {
  const surface = Object.fromEntries(Object.entries(element.dataset).map(([key, value]) => [key, Number(value)]));
  surface.across = Math.ceil(surface.cols / surface.step);
  surface.down = Math.ceil(surface.rows / surface.step);
  surface.squares = surface.across * surface.down;
  const planes = await Promise.all([...element.children].map(child => unpackPlane(child, surface.squares)));
  surface.inputs = planes.filter(plane => plane.role === "input");
  for (const plane of planes) surface[plane.role] = plane;
  surface.output?.words.forEach((bits, i, words) => words[i] = bits ^ surface.reference.words[i]);
  return surface;
}

function cellOf(surface, square) {
  const corner = surface.step * (Math.floor(square / surface.across) * surface.cols + square % surface.across);
  return corner + surface.offset.words[square];
}

// The largest in any channel; NaN where either value is.
function errorAt({output, reference}, square) {
  let worst = 0;
  for (let i = square * output.channels; i < (square + 1) * output.channels; i++) {
    const error = output.words[i] === reference.words[i] ? 0 : output.values[i] - reference.values[i];
    if (Number.isNaN(error)) return NaN;
    if (Math.abs(error) > Math.abs(worst)) worst = error;
  }
  return worst;
}

function sitesIn(viewer) {
  const sizes = text => text.split(" ").map(Number);
  return new Map([...viewer.querySelectorAll("[data-site]")].map(({dataset, textContent}) => {
    const [grid, block] = [sizes(dataset.grid), sizes(dataset.block)];
    return [Number(dataset.site), {...dataset, grid, block, threads: block[0] * block[1] * block[2], code: textContent}];
  }));
}

