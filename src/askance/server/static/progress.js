// Keeps a list's progress bar current, and shows the results when they are ready.
const bar = document.getElementById("progress");

// A short list is done at once, and a long one need not be asked about often.
for (let wait = 50; bar; wait = Math.min(1.5 * wait, 1000)) {
  await new Promise((resolve) => setTimeout(resolve, wait));
  try {
    const reply = await fetch(bar.dataset.from, { redirect: "manual" });
    if (reply.status >= 500) continue;
    if (reply.ok) {
      bar.value = (await reply.json()).checked;
      document.getElementById("checked").textContent = bar.value.toLocaleString("en");
      if (bar.value < bar.max) continue;
    }
    location.reload(); // It is finished, or deleted, or the session has ended.
    break;
  } catch {
    // The worker may be restarting.
  }
}
