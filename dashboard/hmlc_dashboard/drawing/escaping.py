"""Users' text, made literal for each place that would interpret it."""

import html
import re


def markdown_text(text: object) -> str:
    """For whatever Streamlit renders as Markdown: captions, alerts, headings and widget labels."""
    # Links, emoji, icons and arrows are found after escapes are undone; an invisible word joiner breaks their patterns.
    broken = re.sub(r":(?=//|[\w+/-]+:)|@(?=[\w-]+\.)|(?i:www)(?=\.)|[-<>~](?=[-=>])", "\\g<0>\u2060", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(broken.split()))


def plotly_text(text: object) -> str:
    """For a Plotly title, tick, legend entry, annotation or hover text."""
    return html.escape(" ".join(str(text).split()), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def html_text(text: object) -> str:
    """For HTML content and quoted attributes."""
    return html.escape(str(text))
