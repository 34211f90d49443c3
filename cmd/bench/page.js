// Stopwatches for the page. Every figure is in milliseconds.
var bench = (() => {
  const html = document.documentElement;
  const find = (selector, words = "") => Array.from(document.querySelectorAll(selector)).find((e) => e.textContent.includes(words));
  const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

  // Resolves once the document, as it changes, passes test.
  const when = (test) => new Promise((resolve, reject) => {
    const check = () => {
      if (html.dataset.state === "error") reject(new Error(find("#error").textContent));
      if (!test()) return;
      observer.disconnect();
      resolve(performance.now());
    };
    const observer = new MutationObserver(check);
    observer.observe(html, { attributes: true, childList: true, subtree: true });
    check();
  });
  const state = (name) => when(() => html.dataset.state === name);
  const finished = async () => { await state("working"); return state("done"); };
  const chosen = () => new Promise((resolve) => addEventListener("change", () => resolve(performance.now()), { once: true, capture: true }));

  const timed = async (act) => {
    await pause(300);
    const start = performance.now(), end = finished();
    act();
    return await end - start;
  };
  const enter = (selector, value, type) => {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event(type, { bubbles: true }));
  };

  return {
    ready: () => state("ready"),

    async load() {
      let longest = 0;
      new PerformanceObserver((list) => longest = Math.max(longest, ...list.getEntries().map((e) => e.duration))).observe({ type: "longtask" });
      const start = await chosen();
      const [first, done] = await Promise.all([when(() => find(".figures strong")), finished()]);
      await pause(200);
      return { First: first - start, Done: done - start, Longest: longest };
    },

    async cancel() {
      await chosen();
      await pause(1000);
      const start = performance.now();
      find("#cancel").click();
      return await state("ready") - start;
    },

    async tabs() {
      const show = (name) => timed(() => find("[role=tab]", name).click());
      const times = [];
      const note = async (name, ms) => times.push({ Name: name, Ms: await ms });
      await note("Open Records", show("Records"));
      await note("Sort by decode speed", timed(() => find("th button", "decode_tps").click()));
      await note("Jump to a line", timed(() => find("tbody tr").click()));
      await show("Records");
      await note("Filter the sorted records", timed(() => enter("#filter", "eng=alpha N>=8192", "input")));
      await timed(() => enter("#filter", "", "input"));
      await note("Open Explore", show("Explore"));
      await note("Regroup", timed(() => enter('select[aria-label="X"]', "model", "change")));
      await note("Open Compare", show("Compare"));
      return times;
    },
  };
})();
