// Makes each message's frame as tall as the message, and opens its links in a new tab.
for (const frame of document.querySelectorAll(".draft-card-frame")) {
  const fit = () => {
    const message = frame.contentDocument;
    if (!message?.body?.firstElementChild) return;
    frame.style.height = `${Math.ceil(message.documentElement.getBoundingClientRect().height)}px`;
    for (const link of message.links) link.target = "_blank";
  };
  frame.addEventListener("load", fit);
  new ResizeObserver(fit).observe(frame);
}
