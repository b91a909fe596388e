// The page works without this file, which only guards against slips.
const DOUBLE_CLICK_MS = 900, SAME_SPOT_PX = 12;
const last = () => JSON.parse(sessionStorage.getItem("click"));

// The second half of a double click may land on the next page, where another button is under it.
addEventListener("click", (event) => {
  const control = event.target.closest("a, button"), before = last();
  if (!control || !event.detail) return;
  const now = { at: Date.now(), x: event.clientX, y: event.clientY, url: location.href, scrollY };
  const isSecond = before && now.at - before.at < DOUBLE_CLICK_MS
    && Math.hypot(now.x - before.x, now.y - before.y) < SAME_SPOT_PX;
  if (isSecond && control.form?.method === "post") event.preventDefault();
  else sessionStorage.setItem("click", JSON.stringify(now));
}, true);

// A repair can take a minute: show that it is under way, and send nothing else meanwhile.
addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (document.querySelector("[aria-busy]")) event.preventDefault();
  else event.target.ariaBusy = "true";
});

addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();  // Back must not show states that have changed since.
  else if (document.querySelector("[role=status]") && last()?.url === location.href) {
    scrollTo(0, last().scrollY);
  }
});
