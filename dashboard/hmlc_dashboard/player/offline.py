"""A scene as one HTML file that plays with no server."""

import json
from typing import Any

from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.player import assets
from hmlc_dashboard.player.scene import FONT, Scene

__all__ = ["offline_page"]


def offline_page(scene: Scene, position: dict[str, Any], title: str) -> str:
    """The player, Plotly and the scene in one page, which opens at ``position``."""
    data = json.dumps({"scene": scene.json, "position": position}).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>{html_text(title)}</title><link rel="icon" href="data:,">
<style>
body {{ margin: 12px 20px; font: 14px {FONT}; background: Canvas; color: CanvasText; }}
.hp-layer {{ font-size-adjust: 0.48; }} /* as small as the dashboard's face, for which the figure was laid out */
h1 {{ margin: 0 0 8px; font-size: 20px; }}
{assets.style()}
.hmlc-player > * {{ --reserved: 64px !important; }}
</style></head>
<body><h1>{html_text(title)}</h1><main></main>
<script>{assets.PLOTLY_FILE.read_text("utf-8")}</script>
<script type="module">{assets.script()}
const data = {data};
new Player(document.querySelector("main")).load(JSON.parse(data.scene), data.position);
</script></body></html>"""
