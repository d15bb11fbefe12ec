// The two pictures that are made from the values: the difference, and who wrote what.
const NOTHING = [18, 23, 30], NEVER_WRITTEN = [40, 110, 255], COPIED = [150, 158, 170];
const BLOCK_COLOURS = [[94, 200, 178], [247, 190, 98], [190, 150, 240], [240, 130, 140], [150, 205, 110], [235, 150, 205],
                       [215, 215, 150]];

function paint(surface, colourOf) {
  const canvas = Object.assign(document.createElement("canvas"), {width: surface.across, height: surface.down});
  const image = new ImageData(canvas.width, canvas.height);
  for (let square = 0; square < surface.squares; square++) {
    image.data.set(cellOf(surface, square) < surface.cells ? colourOf(square) : NOTHING, 4 * square);
    image.data[4 * square + 3] = 255;
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  // The last squares may hang over the edge.
  canvas.style.width = `${100 * surface.across * surface.step / surface.cols}%`;
  canvas.style.height = `${100 * surface.down * surface.step / surface.rows}%`;
  return canvas;
}

// From red to yellow as far as the largest error, so that even an error of one level shows.
function heatMap(surface) {
  const states = surface.state.words;
  let largest = 0;
  states.forEach((state, square) => {
    const error = state === RIGHT || state === UNWRITTEN ? 0 : Math.abs(errorAt(surface, square));
    if (Number.isFinite(error)) largest = Math.max(largest, error);
  });
  const canvas = paint(surface, square => {
    if (states[square] === RIGHT) return NOTHING;
    if (states[square] === UNWRITTEN) return NEVER_WRITTEN;
    const heat = Math.abs(errorAt(surface, square)) / largest;
    return [255, heat <= 1 ? 40 + 200 * heat : 240, 40];
  });
  return {canvas, largest, hasWrong: states.some(state => state !== RIGHT && state !== UNWRITTEN),
          hasUnwritten: states.includes(UNWRITTEN)};
}

// Neighbouring blocks differ in colour, and each darkens from its first warp to its last.
function writersMap(surface, sites) {
  return paint(surface, square => {
    const number = surface.store.words[square], site = sites.get(number);
    if (!site) return surface.copy.words[square] ? COPIED : surface.state.words[square] === UNWRITTEN ? NEVER_WRITTEN : NOTHING;
    const thread = surface.thread.words[square], block = Math.floor(thread / site.threads);
    const colour = BLOCK_COLOURS[(block % site.grid[0] + 3 * Math.floor(block / site.grid[0]) + number) % BLOCK_COLOURS.length];
    const shade = 1 - 0.35 * (thread % site.threads & ~31) / site.threads || 1;
    return [colour[0] * shade, colour[1] * shade, colour[2] * shade];
  });
}

