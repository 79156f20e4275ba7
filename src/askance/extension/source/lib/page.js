// What the pages share. Text reaches the document only as text nodes.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function say(text, isError = false) {
  Object.assign($("status"), { textContent: text, className: isError ? "error" : "" });
}

/** A listener that shows what goes wrong, and ignores a second press while it is at work. */
export function action(work) {
  let isBusy = false;
  return async (event) => {
    event?.preventDefault();
    if (isBusy) return;
    isBusy = true;
    say("");
    try {
      await work(event);
    } catch (error) {
      say(error.message, true);
    } finally {
      isBusy = false;
    }
  };
}

/** The background has the shard already. Asking for it again would tell the server of a match. */
export const lookUp = (url) => chrome.runtime.sendMessage({ url });
