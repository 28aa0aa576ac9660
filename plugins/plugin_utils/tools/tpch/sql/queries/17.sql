-- The yearly revenue, over seven years, from unusually small orders of some parts.
SELECT sum(l_extendedprice) / 7.0 AS yearly
FROM part
JOIN lineitem ON l_partkey = p_partkey
WHERE p_brand = 'Brand#23' AND p_container = 'MED BOX'
  AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM lineitem WHERE l_partkey = p_partkey);
