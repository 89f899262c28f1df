// Draws the charts one at a time, so that the page can be read and scrolled meanwhile, and fits them to the paper.
(() => {
  const PAPER = { width: 688, half: 336, height: 880 }; // inside the margins of A4, in CSS pixels
  const CONFIG = { displaylogo: false, showSendToCloud: false, typesetMath: false, showTips: false };
  const charts = Object.entries(JSON.parse(document.getElementById("figures").textContent)).map(([key, figure]) => {
    const node = document.getElementById(`chart-${key}`);
    node.style.minHeight = `${figure.layout.height}px`;
    if (figure.layout.scene && !document.createElement("canvas").getContext("webgl")) flatten(figure);
    return { node, figure, height: figure.layout.height, solid: "scene" in figure.layout, drawn: false };
  });

  // Remote desktops often lack WebGL. They get the first two axes.
  function flatten({ data, layout }) {
    data.forEach((trace) => Object.assign(trace, { type: "scatter", textposition: "top center" }));
    layout.xaxis = { ...layout.scene.xaxis, automargin: true };
    layout.yaxis = { ...layout.scene.yaxis, automargin: true, scaleanchor: "x" };
    delete layout.scene;
  }

  function draw(chart, size) {
    if (chart.drawn) return Plotly.relayout(chart.node, size);
    chart.drawn = true;
    const { data, layout, config } = chart.figure;
    return Plotly.newPlot(chart.node, data, { ...layout, ...size }, { ...CONFIG, ...config });
  }

  const onScreen = (chart) => ({ width: chart.node.clientWidth, height: chart.height });
  const onPaper = (chart) => ({
    width: chart.node.closest(".halves") ? PAPER.half : PAPER.width,
    height: Math.min(chart.height, PAPER.height),
  });

  // WebGL prints blank, so a picture of the current view stands in for it on paper.
  async function snapshot(chart) {
    if (!chart.picture) {
      chart.picture = Object.assign(new Image(), { className: "snapshot", alt: chart.node.ariaLabel });
      chart.node.before(chart.picture);
    }
    const size = { width: PAPER.width, height: chart.height, scale: 2 };
    chart.picture.src = await Plotly.toImage(chart.node, { format: "png", ...size });
  }

  function soon(action) {
    let timer;
    return () => {
      clearTimeout(timer);
      timer = setTimeout(action, 300);
    };
  }

  const fitScreen = () => charts.filter((chart) => chart.drawn).forEach((chart) => draw(chart, onScreen(chart)));
  addEventListener("beforeprint", () => charts.filter((chart) => !chart.solid).forEach((chart) => draw(chart, onPaper(chart))));
  addEventListener("afterprint", fitScreen);
  addEventListener("resize", soon(() => matchMedia("print").matches || fitScreen()));

  (async () => {
    for (const chart of charts) {
      await new Promise((resume) => setTimeout(resume));
      try {
        if (!chart.drawn) await draw(chart, onScreen(chart));
        if (chart.solid) {
          await snapshot(chart);
          chart.node.on("plotly_relayout", soon(() => snapshot(chart)));
        }
      } catch (error) {
        console.error(error); // and the other charts are still drawn
      }
    }
    document.body.dataset.drawn = "all";
  })();
})();
