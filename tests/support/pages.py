"""Run a page without a browser."""

from streamlit.testing.v1 import AppTest

from hmlc_dashboard.visitor import startup


def open_page(monkeypatch, page, data=None, **view):
    """Run a page on a data set, or else on the first sample, with some values in its address."""
    monkeypatch.setattr(startup, "given", data)
    app = AppTest.from_function(_script, args=[page], default_timeout=120)
    app.query_params.update({name: str(value) for name, value in view.items()})
    return app.run()


def _script(page):
    from importlib import import_module

    import streamlit as st

    from hmlc_core.errors import InputError
    from hmlc_dashboard.visitor import history, jobs, state

    state.restore(page)
    jobs.follow_up()
    try:
        import_module(f"hmlc_dashboard.views.{page}").show()
    except InputError as error:
        st.error(str(error))
    history.publish()
