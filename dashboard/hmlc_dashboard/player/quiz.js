// Practice mode: asks the questions whose conditions hold, and keeps the score of first answers.

class Quiz {
  constructor(advance) {
    // Answers go by the question's text, so that they outlast the scene.
    Object.assign(this, { advance, answers: new Map(), due: [], answered: 0 });
  }

  load(panel, questions) {
    Object.assign(this, { panel, questions, stale: true });
    panel?.addEventListener("click", ({ target }) => {
      const { choice, action } = target.closest("button")?.dataset ?? {};
      if (choice) this.answer(+choice);
      if (action === "continue") this.proceed();
      if (action === "reset") this.reset();
    });
  }

  draw(values) {
    if (!this.panel) return;
    this.panel.hidden = !values.practice;
    const due = values.practice && !values.ended ? this.questions.filter(({ when }) => holds(when, values)) : [];
    const same = JSON.stringify(due) === JSON.stringify(this.due) && values.ended === this.ended;
    if (!same) Object.assign(this, { due, ended: values.ended, answered: 0, given: undefined });
    if (!same || this.stale) this.ask();
    this.stale = false;
  }

  ask() {
    const { panel, answers } = this, question = this.due[this.answered], given = question?.choices[this.given];
    const hadFocus = panel.contains(document.activeElement), right = [...answers.values()].filter(Boolean).length;
    const score = answers.size
      ? `${right} of ${answers.size} right · <button class="hp-link" data-action="reset">reset</button>`
      : "keys 1–4 answer";
    let body = this.ended
      ? "<p>The run is over. Go back, or move a slider, to practise more.</p>"
      : "<p>There is nothing to ask here. Take the next step.</p>";
    if (question) body = `<p>${question.prompt}</p>${question.choices.map((_, index) => this.button(index)).join("")}`;
    if (given) {
      body += `<p role="status"><b>${given.correct ? "Right." : "Not quite."}</b> ${given.feedback}</p>`;
      body += '<button class="hp-answer" data-action="continue">Continue</button>';
    }
    panel.innerHTML = `<h4>Practice <span>${score}</span></h4>${body}`;
    if (given || hadFocus) panel.querySelector(".hp-answer:enabled")?.focus({ preventScroll: !given });
  }

  // Once an answer is given, only it and the right one stay.
  button(index) {
    const { text, correct } = this.due[this.answered].choices[index];
    if (this.given === undefined) {
      return `<button class="hp-answer" data-choice="${index}"><kbd>${index + 1}</kbd><span>${text}</span></button>`;
    }
    if (!correct && index !== this.given) return "";
    const [look, sign] = correct ? ["hp-right", "✓"] : ["hp-wrong", "✕"];
    return `<button class="hp-answer ${look}" disabled><kbd>${sign}</kbd><span>${text}</span></button>`;
  }

  answer(index) {
    const question = this.due[this.answered], choice = question?.choices[index];
    if (!choice || this.given !== undefined) return;
    const key = JSON.stringify([question.when, question.prompt, question.choices.find(({ correct }) => correct)?.text]);
    if (!this.answers.has(key)) this.answers.set(key, choice.correct);
    this.given = index;
    this.ask();
  }

  proceed() {
    this.given = undefined;
    this.answered += 1;
    this.answered < this.due.length ? this.ask() : this.advance();
  }

  reset() {
    this.answers.clear();
    this.ask();
  }
}
