import { leastAddress } from "./lib/matching.js";
import { $, action } from "./lib/page.js";
import { givePass, hasArrived, visited } from "./lib/passes.js";
import { settings } from "./lib/server.js";
import { VERDICTS, showBadge } from "./lib/verdicts.js";
import { lookUp } from "./lib/warnings.js";

const REASONS = {
  list: "It is on a list of scams, phishing and malware that your Askance server follows.",
  notes: "Several people independently report fraud.",
};
const STEP_MS = 400;

const url = visited(location.href);
const [tab, { server }, { address, found }] = await Promise.all([
  chrome.tabs.getCurrent(),
  settings(),
  lookUp(url),
]);

/** Leaves for the last page that was not warned of, or else for a blank one. */
async function goBack() {
  // If the scam's page had begun to load, it lies one step back, and would only bring us here.
  history.go((await hasArrived(tab.id, url)) ? -2 : -1);
  const fallback = setTimeout(() => location.replace("about:blank"), STEP_MS);
  addEventListener("beforeunload", () => clearTimeout(fallback));
}

async function goOn() {
  if (address) await givePass(tab.id, address);
  if (url) location.replace(url);
}

$("back").onclick = action(goBack);
$("onward").onclick = action(goOn);
addEventListener("hashchange", () => location.reload());
if (address) {
  const site = leastAddress(address, found);
  $("site").textContent = site.replace(/^https:\/\/|\/$/g, "");
  $("why").textContent = REASONS[found?.by] ?? "It was on the warning list when you came to it.";
  $("evidence").href = `${server}/site?${new URLSearchParams({ site })}`;
}
showBadge(tab.id, VERDICTS["likely-scam"]);
