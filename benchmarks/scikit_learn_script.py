"""What a student would write with pandas and scikit-learn: read Adult, fit, predict."""

import sys

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

train, test = (pd.read_csv(path, skipinitialspace=True) for path in sys.argv[1:3])
rows = pd.concat([train, test]).iloc[:, :-1]
for name in rows.select_dtypes(exclude="number"):
    rows[name] = pd.factorize(rows[name])[0]
tree = DecisionTreeClassifier().fit(rows[: len(train)], train.iloc[:, -1])
pd.Series(tree.predict(rows[len(train) :])).to_csv(sys.argv[3], index=False, header=False)
