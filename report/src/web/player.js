// Plays the frames of the board's heat map. Without it, the map shows the last one.
"use strict";

/** @typedef {{label: string, low: string, top: string, fills: number[], values: string[]}} Frame */

/**
 * @param {string} selector
 * @returns {Element}
 */
function part(selector) {
  const element = document.querySelector(`#board ${selector}`);
  if (!element) throw new Error(`the board has no ${selector}`);
  return element;
}

/** @returns {void} */
function setUpPlayer() {
  /** @type {{places: string[], palette: string[], frames: Frame[]}} */
  const { places, palette, frames } = JSON.parse(part("script").textContent || "");
  const slider = /** @type {HTMLInputElement} */ (part("input"));
  const button = part("button");
  const tiles = Array.from(document.querySelectorAll("#board .tiles rect"));
  let pointedAt = -1;
  let timer = 0;

  const show = () => {
    const frame = frames[slider.valueAsNumber];
    /** @type {(index: number) => string} */
    const reading = (index) => `${places[index]}: ${frame.values[index]}`;
    tiles.forEach((tile, index) => {
      tile.setAttribute("fill", palette[frame.fills[index]]);
      tile.children[0].textContent = reading(index);
    });
    part(".heading").textContent = frame.label;
    part(".low").textContent = frame.low;
    part(".high").textContent = frame.top;
    slider.setAttribute("aria-valuetext", frame.label);
    if (pointedAt >= 0) part(".readout").textContent = reading(pointedAt);
  };
  const pause = () => {
    window.clearInterval(timer);
    timer = 0;
    button.textContent = "Play";
  };
  const advance = () => {
    slider.stepUp();
    show();
    if (slider.value === slider.max) pause();
  };
  const play = () => {
    if (slider.value === slider.max) slider.value = "0";
    show();
    button.textContent = "Pause";
    timer = window.setInterval(advance, Math.min(500, 15000 / frames.length));
  };

  button.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => {
    pause();
    show();
  });
  tiles.forEach((tile, index) => {
    tile.addEventListener("pointerenter", () => {
      pointedAt = index;
      show();
    });
  });
  // A browser may bring back the slider's place from an earlier visit.
  window.addEventListener("pageshow", show);
}

if (document.querySelector("#board .player")) setUpPlayer();
