-- Customers in seven countries who have a high balance and no order, by dialling code.
SELECT substr(c_phone, 1, 2) AS dialling_code, count(*) AS customers, sum(c_acctbal) AS balance
FROM customer
WHERE substr(c_phone, 1, 2) IN ('13', '17', '18', '23', '29', '30', '31')
  AND c_acctbal > (
      SELECT avg(c_acctbal)
      FROM customer
      WHERE c_acctbal > 0 AND substr(c_phone, 1, 2) IN ('13', '17', '18', '23', '29', '30', '31')
  )
  AND NOT EXISTS (SELECT 1 FROM orders WHERE o_custkey = c_custkey)
GROUP BY dialling_code
ORDER BY dialling_code;
