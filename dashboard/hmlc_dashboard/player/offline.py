"""A scene as one HTML page that plays with no server: as a file, or inside an iframe."""

import json
from typing import Any

from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.drawing.theme import CSS_VARIABLES
from hmlc_dashboard.player.assets import SCRIPT, STYLE
from hmlc_dashboard.player.scene import Scene


def offline_page(scene: Scene, title: str, position: dict[str, Any] | None = None) -> str:
    """The player and the scene in one page, which fills its window and asks no host for anything.

    ``position`` says where it opens, such as ``{"step": 3, "L": "12", "collapse": 1}``.
    """
    opening = json.dumps(position or {}).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{html_text(title)}</title><link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; {CSS_VARIABLES} }}
body {{ margin: 10px 16px 0; background: var(--paper); color: var(--ink); }}
body {{ font-family: "Source Sans 3", "Source Sans Pro", "Segoe UI", Helvetica, Arial, sans-serif; }}
h1 {{ margin: 0 0 4px; font-size: 18px; line-height: 26px; }}
{STYLE}
.hmlc-player {{ font-size-adjust: 0.486; }} /* as small as the dashboard's face, for which the figure was laid out */
[data-request] {{ display: none; }}
.hmlc-player > * {{ --reserved: 54px !important; }}
</style></head>
<body><h1>{html_text(title)}</h1><main></main>
<script type="module">{SCRIPT}
const player = new Player(document.querySelector("main"));
player.position = {opening};
player.load(await unpack("{scene.packed}"));
</script></body></html>"""
