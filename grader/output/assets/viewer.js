// Brings each exercise's pictures to life when they come near the screen.
const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
const clamp = (value, count) => Math.max(0, Math.min(Math.floor(value), count - 1));

function addWipe(viewer, frameOf) {
  const output = frameOf("output").querySelector("img");
  if (!frameOf("reference").querySelector("img")) {
    frameOf("reference").append(Object.assign(output.cloneNode(), {alt: "Reference"}));
  }
  const stage = frameOf("wipe"), slider = viewer.querySelector(".wipe input");
  stage.append(frameOf("reference").querySelector("img").cloneNode(), Object.assign(output.cloneNode(), {className: "upper"}),
               element("span", "seam"));
  const wipe = () => stage.style.setProperty("--wipe", `${slider.value}%`);
  slider.addEventListener("input", wipe);
  wipe();
}

function addMaps(viewer, frameOf, surface, sites) {
  const {canvas, largest, hasWrong, hasUnwritten} = heatMap(surface);
  frameOf("difference").append(canvas);
  const key = (className, text) => element("span", "", element("i", className), text);
  const legend = viewer.querySelector(".legend");
  legend.append(key("right", hasWrong || hasUnwritten ? "right" : "all right"));
  if (hasWrong) legend.append(" ", key("wrong", largest > 0 ? `off by up to ${roughly(largest)}` : "wrong"));
  if (hasUnwritten) legend.append(" ", key("unwritten", "never written"));
  frameOf("writers")?.append(writersMap(surface, sites));
}

// Buttons that put another of the small pictures on the stage, over the wipe.
function addViews(viewer, frameOf, first) {
  const stage = frameOf("wipe"), cover = element("span", "cover"), views = element("div", "views");
  const choices = [["Wipe"], ["Input", viewer.querySelector('[data-role="input"][data-surface="0"] img')],
                   ["Difference", frameOf("difference").firstChild], ["Who wrote it", frameOf("writers")?.firstChild]];
  for (const [name, picture] of choices.filter(([, picture], i) => picture || i === 0)) {
    const button = element("button", "", name);
    button.addEventListener("click", () => {
      const copy = picture?.cloneNode();
      copy?.getContext?.("2d").drawImage(picture, 0, 0);
      cover.replaceChildren(copy ?? "");
      viewer.querySelector(".wipe input").disabled = Boolean(picture);
      for (const other of views.children) other.setAttribute("aria-pressed", other === button);
    });
    views.append(button);
  }
  stage.append(cover);
  stage.before(views);
  [...views.children].find(button => button.textContent === first).click();
}

// One that was never written, or else the one that is furthest off; -1 if all are right.
function worstSquare(surface) {
  const states = surface.state?.words ?? [];
  if (states.includes(UNWRITTEN)) return states.indexOf(UNWRITTEN);
  let worst = -1, largest = -1;
  states.forEach((state, square) => {
    const error = state === RIGHT ? -1 : Math.abs(errorAt(surface, square));
    if (!(error <= largest) && !Number.isNaN(largest)) [worst, largest] = [square, error];
  });
  return worst;
}

function addProbe(viewer, surfaces, sites) {
  const frames = [...viewer.querySelectorAll(".frame")], readout = viewer.querySelector(".readout");
  const surfaceOf = frame => surfaces[frame.dataset.surface];
  const squares = new Map(surfaces.map(surface => [surface, 0]));

  function move(surface, x, y) {
    const square = clamp(y, surface.down) * surface.across + clamp(x, surface.across), cell = cellOf(surface, square);
    if (cell >= surface.cells) return;
    squares.set(surface, square);
    readout.replaceChildren(...describe(surface, square, sites));
    for (const frame of frames) {
      const probe = frame.querySelector(".probe");
      probe.hidden = surfaceOf(frame) !== surface;
      Object.assign(probe.style, {
        left: `${100 * (cell % surface.cols + 0.5) / surface.cols}%`, width: `${100 / surface.cols}%`,
        top: `${100 * (Math.floor(cell / surface.cols) + 0.5) / surface.rows}%`, height: `${100 / surface.rows}%`});
    }
  }

  for (const frame of frames) {
    const surface = surfaceOf(frame);
    frame.append(element("span", "probe"));
    frame.classList.toggle("fine", surface.cols > 256 && surface.rows > 4);
    const point = event => {
      const box = frame.getBoundingClientRect();
      move(surface, (event.clientX - box.left) / box.width * surface.cols / surface.step,
           (event.clientY - box.top) / box.height * surface.rows / surface.step);
    };
    frame.addEventListener("pointerdown", point);
    frame.addEventListener("pointermove", point);
    frame.addEventListener("keydown", event => {
      if (!(event.key in ARROWS) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key], stride = event.shiftKey ? 10 : 1, square = squares.get(surface);
      move(surface, square % surface.across + stride * right, Math.floor(square / surface.across) + stride * down);
    });
  }

  const [main] = surfaces, wrong = worstSquare(main);
  if (wrong >= 0) move(main, wrong % main.across, wrong / main.across);
  else move(main, (main.across - 1) / 3, (main.down - 1) / 2);
}

async function start(viewer) {
  const frameOf = role => viewer.querySelector(`.frame[data-role="${role}"]`);
  if (frameOf("wipe")) addWipe(viewer, frameOf);
  if (!window.DecompressionStream) {
    viewer.querySelector(".readout").append("This browser is too old to unpack the values.");
    return;
  }
  const surfaces = await Promise.all([...viewer.closest("section").querySelectorAll(".surface")].map(unpackSurface));
  const sites = sitesIn(viewer);
  if (frameOf("wipe")) {
    addMaps(viewer, frameOf, surfaces[0], sites);
    // The wipe hides half of the output, and a missing edge with it.
    addViews(viewer, frameOf, worstSquare(surfaces[0]) >= 0 ? "Difference" : "Wipe");
  }
  addProbe(viewer, surfaces, sites);
}

const nearScreen = new IntersectionObserver(entries => {
  for (const {target, isIntersecting} of entries) {
    if (!isIntersecting) continue;
    nearScreen.unobserve(target);
    start(target);
  }
}, {rootMargin: "100% 0px"});
for (const viewer of document.querySelectorAll(".viewer")) nearScreen.observe(viewer);

// Each exercise that has made a picture wears it in the list.
for (const link of document.querySelectorAll(".course a[href]")) {
  const picture = document.getElementById(link.hash.slice(1)).querySelector('.frame[data-role="output"] img');
  if (picture) link.querySelector("i").prepend(Object.assign(picture.cloneNode(), {alt: ""}));
}
