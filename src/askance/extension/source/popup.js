import { keepDraft } from "./lib/drafts.js";
import { leastAddress, wholeAddress } from "./lib/matching.js";
import { $, action, element, lookUp, say } from "./lib/page.js";
import { visited } from "./lib/passes.js";
import { call, settings } from "./lib/server.js";
import { snapshot } from "./lib/snapshot.js";
import { offerNotes, offerQuestions, showNotes, showQuestions, showRating } from "./lib/talk.js";
import { VERDICTS, byWeight, showBadge } from "./lib/verdicts.js";
import { refresh } from "./lib/warnings.js";

const { server, account } = await settings();
const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });

// What the parts of the popup share. The token goes only where `ask` takes it.
const view = {
  server,
  site: "",
  token: account?.token,
  ask: (method, path, options) => call(server, method, path, { token: view.token, ...options }),
  read: (path) => call(server, "GET", path, { query: { site: view.site } }),
  check,
};

async function tabUrl() {
  // Firefox and Chrome differ in which of these reveals the warning page's address.
  const frame = await chrome.webNavigation.getFrame({ tabId: tab.id, frameId: 0 }).catch(() => null);
  if (visited(frame?.url)) return visited(frame.url);
  const [own] = await chrome.runtime.getContexts({ tabIds: [tab.id] });
  return visited(own?.documentUrl);
}

function reason({ weight, text }) {
  const tone = weight > 0 ? "against" : weight < 0 ? "for" : "";
  const size = weight ? `${weight > 0 ? "+" : "−"}${Math.abs(weight).toFixed(2)}` : "·";
  const title = { against: "Raises the risk", for: "Lowers the risk" }[tone] ?? "For information";
  const words = element("span", { className: "user-text" }, text);
  return element("li", { className: tone }, element("b", { title }, size), words);
}

async function check() {
  // A verdict on the page outranks one on its address, and only a click sends the page.
  if ($("read").hidden) await showReport(await view.read("/check"));
}

async function checkPage(url) {
  say("Reading the page…");
  const [frame] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: snapshot }).catch(() => []);
  if (frame?.result?.origin !== new URL(url).origin) throw new Error("The browser does not let Askance read this page.");
  const report = await call(server, "POST", "/checks/page", { body: { site: view.site, html: frame.result.html } });
  await showReport(report);
  for (const part of ["offer", "full", "whole"]) $(part).hidden = true;
  const unread = report.unchecked.page;
  $("read").textContent = unread ? `The page went unchecked: ${unread}.` : "The page was read, and not stored.";
  $("read").hidden = false;
  $("read").focus();
  say("");
}

async function showReport(report) {
  const verdict = VERDICTS[report.verdict];
  $("verdict").className = `card ${report.verdict}`;
  $("mark").textContent = verdict.mark;
  $("name").textContent = verdict.name;
  $("score").textContent = `Risk score ${report.score.toFixed(2)}`;
  $("risk").value = report.score;
  for (const part of ["subject", "summary", "advice"]) $(part).textContent = report[part];
  $("reasons").replaceChildren(...byWeight(report.evidence).map(reason));
  $("full").href = `${server}/site?${new URLSearchParams({ site: view.site })}`;
  $("report").hidden = false;
  await showBadge(tab.id, verdict);
}

async function show(site) {
  view.site = site;
  await check();
  say("");
  await Promise.all([showRating(view), showNotes(view), showQuestions(view)]);
}

async function confirmAccount() {
  try {
    if (view.token) await view.ask("GET", "/me");
  } catch (error) {
    if (error.status !== 401) throw error;
    view.token = undefined; // It was revoked elsewhere.
    await chrome.storage.local.remove("account");
  }
  $("visitor").hidden = Boolean(view.token);
  for (const part of document.querySelectorAll(".members")) part.hidden = !view.token;
}

async function start() {
  say("Checking…");
  const url = await tabUrl();
  if (!url) return say("Open a web page, and Askance will tell you how far to trust it.");
  if ((await lookUp(url)).address === undefined) await refresh();
  const { address, found } = await lookUp(url);
  if (address === undefined) throw new Error((await chrome.storage.local.get("failure")).failure);
  if (!address) return say("This page has no public name, so there is nothing to check.");
  await confirmAccount();
  const [least, whole] = [leastAddress(address, found), wholeAddress(address)];
  Object.assign($("whole"), { hidden: least === whole, title: whole });
  $("whole").onclick = action(async () => {
    await show(whole);
    $("whole").hidden = true;
    $("full").focus();
  });
  $("check-page").onclick = action(() => checkPage(url));
  view.keep = (form, name) => keepDraft(form, `${tab.id} draft ${name} ${server} ${least}`);
  offerQuestions(view);
  await Promise.all([show(least), view.token && offerNotes(view)]);
}

$("options").onclick = $("sign-in").onclick = () => chrome.runtime.openOptionsPage();
await action(start)();
