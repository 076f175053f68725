"""From a table and a set-up to results, for the Lab page and the command line alike.

    data = Dataset.bundled("wine")               # or Dataset.from_reading(inspect_table(file))
    setup = Setup(dataset="wine", target="cultivar", models=(Model("mlp"), Model("forest")))
    outcome = Experiment(data, setup).run()

Nothing here imports pandas for a bundled data set.
"""
