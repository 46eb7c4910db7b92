// Keeps every view of the signal at one stretch. The server thins each to that stretch, so a zoom is a fetch.
{
  const form = document.getElementById("view");
  const [duration, rate, fewest] = ["duration", "rate", "fewest"].map((name) => Number(form.dataset[name]));
  const trouble = document.getElementById("trouble");
  const decimals = Math.max(0, Math.ceil(Math.log10(rate))) + 1; // enough to name any sample
  const KEYS = { "+": "in", "=": "in", "-": "out", ArrowLeft: "earlier", ArrowRight: "later", 0: "whole" };
  const MOVES = {
    in: (middle, span) => [middle, span / 3],
    out: (middle, span) => [middle, span * 3],
    earlier: (middle, span) => [middle - span / 2, span],
    later: (middle, span) => [middle + span / 2, span],
    whole: () => [duration / 2, duration],
    samples: (middle) => [middle, 80 / rate],
  };
  const parts = [...document.querySelectorAll("[data-part]")];
  const [near, busy, drawn] = [new Set(), new Set(), new Map()];
  let view, query;

  function show(middle, wanted) {
    const span = Math.min(Math.max(wanted, fewest / rate), duration);
    const start = Math.min(Math.max(middle - span / 2, 0), duration - span);
    view = [start + span / 2, span];
    form.elements.start.value = Number(start.toFixed(decimals));
    form.elements.end.value = Number((start + span).toFixed(decimals));
    query = new URLSearchParams(new FormData(form));
    describe(start, span);
    near.forEach(refresh);
  }

  const showRange = (start, end) => show((start + end) / 2, end - start);
  const move = (name) => show(...MOVES[name](...view));

  // A spectrum holds all its frequencies already, so it moves with no fetch.
  function moveAcross(plot, name) {
    if (name === "whole") return Plotly.relayout(plot, { "xaxis.autorange": true });
    const [low, high] = plot.layout.xaxis.range;
    const [middle, span] = MOVES[name]((low + high) / 2, high - low);
    Plotly.relayout(plot, { "xaxis.range": [middle - span / 2, middle + span / 2] });
  }

  function describe(start, span) {
    trouble.textContent = "";
    document.getElementById("extent").value = `${Math.round(span * rate).toLocaleString("en")} samples`;
    document.getElementById("dotted").hidden = span === duration;
    document.getElementById("in-view").style.cssText = `--start: ${start}; --end: ${start + span}`;
    for (const name of document.querySelectorAll("[data-axis-name]")) {
      name.textContent = form.elements.axis.selectedOptions[0].dataset.name;
    }
    const label = document.getElementById("label-view");
    if (label) label.search = new URLSearchParams({ start_s: query.get("start"), end_s: query.get("end") });
    clearTimeout(describe.pending); // browsers limit how often the address may change
    describe.pending = setTimeout(() => history.replaceState(null, "", `?${query}`), 300);
  }

  function address(part) {
    const asked = new URLSearchParams(query);
    if ("fixed" in part.dataset) ["start", "end"].forEach((name) => asked.delete(name));
    return `${form.dataset.parts}${part.dataset.part}/?${asked}`;
  }

  // One request at a time for each part, and then one for the newest view, however fast the keys repeat.
  async function refresh(part) {
    const url = address(part);
    if (busy.has(part) || drawn.get(part) === url) return;
    busy.add(part);
    part.ariaBusy = "true";
    try {
      const response = await fetch(url, { redirect: "error" });
      if (!response.ok) throw new Error(response.statusText);
      for (const [id, content] of Object.entries(await response.json())) {
        await fill(document.getElementById(id), content);
      }
      drawn.set(part, url);
      part.ariaBusy = "false";
    } catch {
      trouble.textContent = "The dimmed views could not be fetched. Check the connection, or reload the page.";
    }
    busy.delete(part);
    if (address(part) !== url) refresh(part);
  }

  async function fill(element, content) {
    if (typeof content === "string") return void (element.innerHTML = content);
    const isNew = !element.data;
    if (!element.matches(".along")) return void (await drawPlot(element, content));
    await drawPlot(element, content, { doubleClick: false, displayModeBar: false, showTips: false });
    if (!isNew) return;
    element.on("plotly_doubleclick", () => move("whole"));
    element.on("plotly_relayout", (change) => {
      if (Object.keys(change).some((key) => key.startsWith("xaxis.range"))) showRange(...element.layout.xaxis.range);
    });
  }

  form.addEventListener("change", ({ target }) => {
    if (target.matches("select")) return show(...view);
    const [start, end] = [form.elements.start.valueAsNumber, form.elements.end.valueAsNumber];
    if (Number.isNaN(start + end)) trouble.textContent = "Type both times, in seconds.";
    else if (start < end) showRange(start, end);
    // One end has passed the other, so the view keeps its length.
    else show(target.name === "start" ? start + view[1] / 2 : end - view[1] / 2, view[1]);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("keydown", (event) => {
    const [plot, name] = [event.target, KEYS[event.key]];
    if (!name || !plot.matches(".along, .across") || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (plot.matches(".along")) move(name);
    else if (plot.data) moveAcross(plot, name);
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-move]");
    if (button) move(button.dataset.move);
    const link = event.target.closest("[data-show]");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [start, end] = ["start", "end"].map((name) => Number(new URL(link.href).searchParams.get(name)));
    show((start + end) / 2, (end - start) * (link.dataset.show === "wider" ? 1.5 : 1));
    parts[0].focus();
  });
  document.getElementById("strip").addEventListener("click", ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    show(((clientX - left) / width) * duration, view[1] === duration ? duration / 10 : view[1]);
  });

  showRange(form.elements.start.valueAsNumber, form.elements.end.valueAsNumber);
  // Only what is on or near the screen is worked out.
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
      near.forEach(refresh);
    },
    { rootMargin: "700px" },
  );
  parts.forEach((part) => watcher.observe(part));
}
