"""One run of CSSAG, told as a scene for the player. No Streamlit here."""
