// Looks up frames that the library computed when the site was built. There is no model here.
(async () => {
  const explorer = document.querySelector(".explorer");
  const all = (selector) => [...explorer.querySelectorAll(selector)];
  const sliders = all("input[type=range]");
  let frames;
  try {
    frames = await (await fetch(explorer.dataset.frames)).json();
  } catch {
    explorer.querySelector(".trouble").hidden = false;
    return;
  }

  const stops = (slider) => frames.stops[slider.name];
  const frameAt = (position) =>
    sliders.reduce((frame, slider) => frame * stops(slider).length + Number(position(slider)), 0);
  const opening = frameAt((slider) => slider.defaultValue);
  // Frames hold whole numbers, in units of the last digit shown.
  const decimal = (units, digits) => (units / 10 ** digits).toFixed(digits);
  const signed = (units) => (units < 0 ? "−" : "+") + decimal(Math.abs(units), 2);

  function show() {
    const frame = frameAt((slider) => slider.value);
    for (const slider of sliders) {
      const { label } = stops(slider)[slider.value];
      slider.setAttribute("aria-valuetext", label);
      slider.parentElement.querySelector(".setting").textContent = label;
    }
    const cells = frames.cells.map((cell) => cell[frame]);
    explorer.querySelector(".picture").style.setProperty("--peak", Math.max(...cells));
    all(".scores td").forEach((cell, index) => {
      cell.style.setProperty("--chance", cells[index]);
      cell.textContent = cells[index] ? decimal(cells[index], 1) : "·";
    });
    frames.outcomes.forEach((chances, index) => {
      const change = chances[frame] - chances[opening];
      all(".bar > span")[index].style.flexGrow = chances[frame];
      all(".chance")[index].textContent = `${decimal(chances[frame], 2)}%`;
      all(".change")[index].textContent = change ? signed(change) : "";
    });
    all(".goals").forEach((goals, side) => {
      goals.textContent = decimal(frames.goals[side][frame], 2);
    });
    explorer.querySelector(".beyond").textContent = `${decimal(frames.beyond[frame], 1)}%`;
  }

  function remember() {
    const address = new URL(location);
    for (const slider of sliders) {
      if (slider.value === slider.defaultValue) address.searchParams.delete(slider.name);
      else address.searchParams.set(slider.name, stops(slider)[slider.value].key);
    }
    history.replaceState(history.state, "", address);
  }

  // A setting that is missing, or is not one of its slider's stops, is the worked match's.
  function restore(query) {
    const wanted = new URLSearchParams(query);
    for (const slider of sliders) {
      const value = wanted.get(slider.name)?.trim() || NaN;
      const stop = stops(slider).findIndex(({ key }) => Number(key) === Number(value));
      slider.value = stop < 0 ? slider.defaultValue : stop;
    }
    show();
    remember();
  }

  explorer.addEventListener("input", show);
  explorer.addEventListener("change", remember);
  addEventListener("popstate", () => restore(location.search));
  for (const button of document.querySelectorAll("button[data-explore]")) {
    button.disabled = false;
    button.addEventListener("click", () => {
      restore(button.dataset.explore);
      explorer.querySelector(`[name=${button.dataset.move ?? "home"}]`).focus({ preventScroll: true });
      explorer.scrollIntoView({ block: "nearest" });
    });
  }
  for (const slider of sliders) slider.disabled = false;
  restore(location.search);
})();
