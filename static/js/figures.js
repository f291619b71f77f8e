// Draws each figure block from its Vega-Lite panels, and wires up its slider if it has one.

// These options keep Vega within the content security policy: no eval, no injected styles.
const OPTIONS = { ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: false, mode: "vega-lite" };

async function draw(figure) {
  const block = JSON.parse(figure.querySelector("script").textContent);
  const holders = figure.querySelectorAll(".panel");
  const drawn = await Promise.all(block.panels.map((spec, index) => vegaEmbed(holders[index], spec, OPTIONS)));
  const slider = figure.querySelector("input[type=range]");
  if (slider) {
    const move = () => {
      const readout = block.slider.readouts[slider.valueAsNumber];
      figure.querySelectorAll(".readout dd").forEach((cell, index) => (cell.textContent = readout[index]));
      slider.ariaValueText = block.slider.readout_labels.map((label, index) => `${label} ${readout[index]}`).join(", ");
      for (const { view } of drawn) view.signal("step", slider.valueAsNumber).runAsync();
    };
    slider.addEventListener("input", move);
    move();
  }
  figure.dataset.drawn = "";
}

// Labels are measured when they are drawn, so the font has to be there first.
Promise.allSettled([document.fonts.load("11px Inter"), document.fonts.load("600 12px Inter")]).then(async () => {
  for (const figure of document.querySelectorAll("figure[data-figure]")) {
    await draw(figure).catch((error) => console.error(error)); // one that fails must not take the rest with it
  }
});
