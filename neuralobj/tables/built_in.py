"""The built-in data sets as tables."""

from neuralobj.data.datasets import PUBLISHED, dataset, published_rows
from neuralobj.tables.table import Column, Table


def built_in_table(name: str) -> Table:
    """A built-in data set in its own units, with names and labels."""
    if name not in PUBLISHED:
        return Table.from_examples(dataset(name))
    (target, *inputs), (first, *others) = PUBLISHED[name][1].split(), zip(*published_rows(name))
    if name == "voting":
        votes = [[None if vote == "?" else vote for vote in column] for column in others]
        party = Column(target, list(first), ("republican", "democrat"))  # 0.1 and 0.9
        return Table([Column(*pair, ("n", "y")) for pair in zip(inputs, votes)], [party])
    goal = Column(target, list(map(float, first)))
    columns = [Column(its_name, list(map(float, cells))) for its_name, cells in zip(inputs, others)]
    return Table(columns, [goal.as_categories() if name == "wine" else goal])
