"""What all figures share: colours, marks, escaping and layout. No Streamlit."""
