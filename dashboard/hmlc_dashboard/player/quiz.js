// Practice mode: asks the scene's questions for the present step, and keeps a tally of first answers.

class Quiz {
  constructor(panel, questions, advance) {
    Object.assign(this, { panel, questions, advance, answers: new Map(), step: null });
    panel.onclick = ({ target }) => {
      const button = target.closest("button");
      if (button) "choice" in button.dataset ? this.answer(+button.dataset.choice) : this.proceed();
    };
  }

  show({ step, practice, ended }) {
    this.panel.hidden = !practice;
    const wanted = practice ? `${step} ${ended}` : null;
    if (wanted === this.step) return;
    this.step = wanted;
    this.pending = practice && !ended ? this.questions.filter(question => question.step === step) : [];
    this.ask();
  }

  ask(given) {
    const question = this.pending[0], hadFocus = this.panel.contains(document.activeElement);
    const right = [...this.answers.values()].filter(Boolean).length;
    const tally = `<span class="hp-tally">${this.answers.size ? `${right} of ${this.answers.size} right` : "keys 1–4 answer"}</span>`;
    const choices = question?.choices.map((choice, index) => {
      const verdict = !given ? "" : choice.correct ? "hp-right" : choice === given ? "hp-wrong" : "hp-other";
      return `<button data-choice="${index}" class="${verdict}" ${given ? "disabled" : ""}>`
        + `<kbd>${{ "hp-right": "✓", "hp-wrong": "✗" }[verdict] ?? index + 1}</kbd><span>${choice.text}</span></button>`;
    });
    this.given = given;
    this.panel.innerHTML = `<h4>Practice ${tally}</h4>` + (!question
      ? "<p>The run is over. Go back, or move a slider, to practise more.</p>"
      : `<p>${question.prompt}</p>${choices.join("")}` + (!given ? "" :
        `<p role="status"><b>${given.correct ? "Right." : "Not quite."}</b> ${given.feedback}</p>`
        + '<button class="hp-continue">Continue</button>'));
    if (given || hadFocus) this.panel.querySelector("button:enabled")?.focus({ preventScroll: true });
    if (given) this.panel.parentElement.scrollTop = this.panel.parentElement.scrollHeight;
  }

  answer(index) {
    const question = this.pending[0], choice = question?.choices[index];
    if (!choice || this.given) return;
    if (!this.answers.has(question)) this.answers.set(question, choice.correct);
    this.ask(choice);
  }

  proceed() {
    this.pending.shift();
    this.pending.length ? this.ask() : this.advance();
  }
}
