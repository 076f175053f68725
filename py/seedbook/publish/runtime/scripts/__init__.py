"""Run in Pyodide while the runtime is built."""
