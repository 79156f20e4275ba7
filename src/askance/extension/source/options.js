import { $, action as guarded, say } from "./lib/page.js";
import { call, serverAddress, settings } from "./lib/server.js";
import { refresh } from "./lib/warnings.js";

/** Its message appears under the heading of the card that it is about, and covers nothing. */
const action = (work) =>
  guarded(async (event) => {
    event.target.closest(".card").querySelector("h2").after($("status"));
    await work(event);
  });

async function show() {
  const { server, account } = await settings();
  const { updated, failure } = await chrome.storage.local.get(["updated", "failure"]);
  const age = updated
    ? `The warning list was last updated on ${new Date(updated).toLocaleString()}.`
    : "There is no warning list yet, so you will not be warned.";
  $("list").textContent = `${age} ${failure ?? ""}`;
  $("plain").hidden = /^https:|^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:|$)/.test(server);
  $("sign-up").href = `${server}/signup`;
  $("who").textContent = account?.name ?? "";
  $("signed-in").hidden = !account;
  $("signed-out").hidden = Boolean(account);
  $("forget").hidden ||= !account;
}

async function signIn(form, token) {
  const { name } = await call((await settings()).server, "GET", "/me", { token });
  await chrome.storage.local.set({ account: { name, token } });
  form.reset();
  say("You are signed in.");
}

/** The token is kept until the server has revoked it, unless the user chooses otherwise. */
async function signOut() {
  const { server, account } = await settings();
  if (!account) return;
  try {
    await call(server, "DELETE", "/me/token", { token: account.token });
  } catch (error) {
    if (error.status !== 401) { // With that, it has been revoked already.
      $("forget").hidden = false;
      throw new Error(`${error.message} Your token is not revoked, and you are still signed in.`);
    }
  }
  await chrome.storage.local.remove("account");
}

$("server-form").onsubmit = action(async () => {
  const server = serverAddress($("server").value);
  if (server !== (await settings()).server) await signOut(); // A token never goes to another server.
  await chrome.storage.local.set({ server });
  $("server").value = server;
  await refresh();
  const { failure } = await chrome.storage.local.get("failure");
  say(failure ?? "Saved. The warning list is up to date.", Boolean(failure));
});

$("password-form").onsubmit = action(async ({ target }) => {
  const body = { name: $("name").value, password: $("password").value, label: "Browser extension" };
  await signIn(target, (await call((await settings()).server, "POST", "/tokens", { body })).token);
});

$("token-form").onsubmit = action(({ target }) => signIn(target, $("token").value.trim()));

$("sign-out").onclick = action(async () => {
  await signOut();
  say("You are signed out, and the token is revoked.");
});

$("forget").onclick = action(async () => {
  await chrome.storage.local.remove("account");
  say("The token is forgotten here. Revoke it on your account page.");
});

$("server").value = (await settings()).server;
chrome.storage.local.onChanged.addListener(show);
await show();
