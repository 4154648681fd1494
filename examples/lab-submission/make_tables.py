"""Write a small, untidy competition from the Adult census: train.csv, test.csv and solution.csv."""

import mltrees
from mltrees.data.frames import to_frame

COLUMNS = ["age", "education", "marital-status", "occupation", "sex", "capital-gain", "income"]

people = to_frame(mltrees.load("adult"))[COLUMNS].head(4000).astype(object)
people["capital-gain"] = [f"${amount:,.2f}" for amount in people["capital-gain"]]
people["age"] = [f"{age:.0f}" if row % 9 else "NA" for row, age in enumerate(people["age"])]
people.loc[3::7, "sex"] = people["sex"].str.lower()
people.index = people.index.rename("PersonId") + 1

people.head(3000).to_csv("train.csv")
people.tail(1000).drop(columns="income").to_csv("test.csv")
people.tail(1000).to_csv("solution.csv")
