// How a verdict is shown. Each has a mark and a name, so that colour is never the only sign.

export const VERDICTS = {
  "likely-scam": { name: "Likely scam", mark: "✕", colour: "#b3261e" },
  suspicious: { name: "Suspicious", mark: "!", colour: "#8a5200" },
  unknown: { name: "Unknown", mark: "?", colour: "#56606e" },
  "low-risk": { name: "Low risk", mark: "✓", colour: "#17693a" },
};
export const UNCHECKED = { name: "Not checked: the warning list is out of reach", mark: "…", colour: "#56606e" };

/** The evidence that moves the score most comes first. */
export const byWeight = (evidence) => evidence.toSorted((a, b) => Math.abs(b.weight) - Math.abs(a.weight));

export async function showBadge(tabId, { name, mark, colour }) {
  await Promise.allSettled([ // The tab may have closed.
    chrome.action.setBadgeText({ tabId, text: mark }),
    chrome.action.setBadgeBackgroundColor({ tabId, color: colour }),
    chrome.action.setTitle({ tabId, title: `Askance: ${name}` }),
  ]);
}
