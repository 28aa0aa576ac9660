-- How many customers placed each number of ordinary orders, none included.
SELECT placed, count(*) AS customers
FROM (
    SELECT count(o_orderkey) AS placed
    FROM customer
    LEFT JOIN orders ON o_custkey = c_custkey AND o_comment NOT LIKE '%special%requests%'
    GROUP BY c_custkey
) AS per_customer
GROUP BY placed
ORDER BY customers DESC, placed DESC;
