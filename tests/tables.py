"""Small tables, with / between their lines, that must read alike from files and from frames."""

BY = {"by": "g"}
MASSES = "site,mass / n1,{} / n2,{} / n3,{} / "
CODED = "g,v / a,1 / a,2 / a,-999 / b,2 / b,3"

# The tables, the options and the distance of order 1.
VALUES = {
    "labels that are equal as numbers": (
        ["g,v / 1.1,1 / 1.1,2 / 1.10,7 / 1.10,8 / 1.2,2 / 1.2,3"],
        BY | {"groups": "1.1,1.2"},
        1,
    ),
    "labels that differ in case": (
        ["g,v / AA,2 / AA,3 / aa,7 / aa,8 / bb,2 / bb,3"],
        BY | {"groups": "AA,bb"},
        0,
    ),
    "two Unicode forms": (["g,v / \u00e9,1 / e\u0301,2 / b,2 / b,3"], BY, 1),
    "a group called -": (["g,v / +,1 / +,2 / -,3 / -,4"], BY, 2),
    "a group called NA": (["g,v / NA,1 / NA,2 / EU,3 / EU,4 / AS,9"], BY | {"groups": "NA,EU"}, 2),
    "a total": (
        [MASSES.format(10, 12, 14) + "Total,36", MASSES.format(11, 13, 15) + "Total,39"],
        {},
        1,
    ),
    "a mean and SD": (
        [MASSES.format(10, 12, 14) + "Mean,12 / SD,2", MASSES.format(11, 13, 15) + "Max,15 / sd,2"],
        {},
        1,
    ),
    "subtotals": (["g,s,v / a,k,1 / a,l,2 / a,Total,3 / b,m,2 / b,o,3 / b,Total,5"], BY, 1),
    "someone called Max": (["g,name,v / a,Al,1 / a,Bo,2 / b,Cy,2 / b,Max,3"], BY, 1),
    "a missing code": ([CODED], BY | {"missing": "-999"}, 1),
    "a real -999": ([CODED], BY | {"missing": "none"}, 334.5),
    "a missing word": (["g,v / a,1 / a,2 / a,n.d. / b,2 / b,3"], BY | {"missing": "N.D."}, 1),
    "units": (["w,h / mm,mm / 1,10 / 2,20", "w,h / mm,mm / 2,10 / 3,20"], {"columns": "w"}, 1),
    "questions": (["g,v / Group?,How old? / {id1},{id2} / a,1 / a,2 / b,2 / b,3"], BY, 1),
    "a footer": (["g,v / a,1 / a,2 / b,2 / b,3 / Source: own survey"], BY, 1),
    "money": (["g,price / a,$1.50 / a,$2.50 / b,$7.50 / b,$8.50"], BY, 6),
    "percentages": (["g,v / a,-1% / a,2 % / b,0 / b,3%"], BY, 1),
    "categories alone": (["g,c / a,x / a,x / a,y / a,y / b,x / b,x / b,x / b,y"], BY, 0.25),
    "categories in any case": (
        ["c / Red / RED / blue / blue", "c / red / red / red / BLUE"],
        {},
        0.25,
    ),
    "genotypes": (["g,c / a,AA / a,AA / a,aa / a,aa / b,AA / b,AA / b,AA / b,aa"], BY, 0.25),
    "a count as the measurement": (["g,c,count / a,x,1 / a,x,2 / b,x,2 / b,y,3"], BY, 1),
    "three categories": (
        ["g,c,v / a,1,5 / a,1,6 / b,7,7 / b,9,8"],
        BY | {"categorical": "c", "columns": "c", "distance": "wasserstein"},
        1,
    ),
}

DOUBTS = {
    "nines": (CODED, "-999 in column v may be a code for a missing value"),
    "a repeated negative": ("g,v / a,1.5 / a,-200 / a,-200 / b,2 / b,3", "-200 in column v"),
    "two currencies": ("g,v / a,$1 / a,$2 / b,€2 / b,$3", "'€2' in column v has another currency"),
    "counts": (
        "g,c,Freq / a,x,10 / a,y,25 / b,x,7 / b,y,3",
        "column Freq may count how often each row",
    ),
    "thousands": ('g,v / a,"1,250" / a,900 / b,2 / b,3', "the decimal mark of '1,250'"),
}


def lines(text):
    return text.replace(" / ", "\n") + "\n"
