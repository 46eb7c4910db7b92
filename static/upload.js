// Sends files to a well in pieces, and carries on from where it was after a dropped link or a restart.
{
  const uploader = document.getElementById("uploader");
  const { endpoint, csrf, user } = uploader.dataset;
  const input = uploader.querySelector("input");
  const list = uploader.querySelector(".list-group");
  const AT_ONCE = 2;
  const waiting = [];
  let sending = 0;

  function sendNext() {
    while (sending < AT_ONCE && waiting.length) {
      sending += 1;
      waiting.shift()().finally(() => {
        sending -= 1;
        sendNext();
      });
    }
  }

  // Resolves with the last response, or with null if it was paused.
  function transfer(file, row) {
    return new Promise(async (resolve, reject) => {
      const upload = new tus.Upload(file, {
        endpoint,
        chunkSize: 8 * 2 ** 20,
        headers: { "X-CSRFToken": csrf },
        metadata: { filename: file.name },
        removeFingerprintOnSuccess: true,
        fingerprint: async () => JSON.stringify([endpoint, user, file.name, file.size, file.lastModified]),
        // The count starts again whenever bytes get through, so this rides out an hour with no link.
        retryDelays: [0, 1000, 2000, ...Array(720).fill(5000)],
        // Left to itself, the client starts the file afresh when its question about the offset fails.
        onAfterResponse(request, response) {
          const status = response.getStatus();
          if (request.getMethod() !== "HEAD" || !(status === 401 || status >= 500)) return;
          if (status === 401) location.reload();
          throw new Error("The server did not say how much it has.");
        },
        onShouldRetry(error) {
          const status = error.originalResponse?.getStatus();
          const passing = !status || [408, 409, 423, 500, 502, 503, 504].includes(status);
          if (passing) row.status.textContent = "Waiting for the connection…";
          return passing;
        },
        onProgress(sent, size) {
          row.bar.value = sent / (size || 1);
          row.status.textContent = `${Math.floor(100 * row.bar.value)}%`;
        },
        onSuccess: ({ lastResponse }) => resolve(lastResponse),
        onError: reject,
      });
      row.offer("Pause", () => upload.abort().then(() => resolve(null)));
      const [earlier] = await upload.findPreviousUploads();
      if (earlier) upload.resumeFromPreviousUpload(earlier);
      upload.start();
    });
  }

  function newRow(file) {
    const element = uploader.querySelector("template").content.firstElementChild.cloneNode(true);
    const [link, status, button, bar] = element.querySelectorAll("a, [data-status], button, progress");
    link.textContent = file.name;
    list.append(element);
    const offer = (label, action) => Object.assign(button, { textContent: label, onclick: action, hidden: !label });
    return { element, link, status, bar, offer };
  }

  function reason(error) {
    const response = error.originalResponse;
    if (response?.getHeader("Content-Type")?.startsWith("text/plain") && response.getBody()) return response.getBody();
    return "The file could not be sent. Check the connection, and that it is a file and not a folder.";
  }

  function enqueue(file, row, isOnlyFile) {
    row.status.textContent = "Waiting";
    row.offer("");
    waiting.push(async () => {
      const again = () => enqueue(file, row, isOnlyFile);
      try {
        const response = await transfer(file, row);
        if (!response) {
          row.status.textContent = "Paused";
          row.offer("Resume", again);
          return;
        }
        row.link.href = response.getHeader("Wellread-Upload");
        row.offer("");
        row.bar.remove();
        if (response.getHeader("Wellread-Repeat") === "1") {
          row.status.textContent = "This well already has this file.";
        } else if (isOnlyFile && list.children.length === 1) {
          setTimeout(() => location.assign(`${row.link.href}result/`));
        } else {
          row.element.remove();
          htmx.trigger(document.body, "uploaded");
        }
      } catch (error) {
        row.status.textContent = reason(error);
        row.offer("Try again", again);
      }
    });
    sendNext();
  }

  function send(files) {
    for (const file of files) enqueue(file, newRow(file), files.length === 1);
  }

  input.addEventListener("change", () => {
    send([...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      uploader.classList.toggle("dragging", type === "dragover");
      if (type === "drop") send([...event.dataTransfer.files]);
    });
  }
  addEventListener("beforeunload", (event) => sending && event.preventDefault());
}
