-- The shared partitions.sql renames the table after this. These names would not follow it.
ALTER TABLE fact_shelves RENAME CONSTRAINT fact_shelves_pkey TO fact_partitions_pkey;
ALTER TABLE fact_shelves RENAME CONSTRAINT fact_shelves_check TO fact_partitions_check;
ALTER TABLE fact_shelves RENAME CONSTRAINT fact_shelves_private_check TO fact_partitions_private_check;
ALTER TABLE fact_shelves
    RENAME CONSTRAINT fact_shelves_space_private_owner_key TO fact_partitions_space_private_owner_key;
ALTER FUNCTION next_in_fact_shelves RENAME TO next_in_fact_partitions;
CREATE OR REPLACE FUNCTION next_in_fact_partitions() RETURNS bigint LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT coalesce(max(partition), 0) + 1 FROM fact_partitions); END';
