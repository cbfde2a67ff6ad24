/* Sums an array that is spread over MPI ranks, with the bits of the sum in one process.
 *
 *     mpirun -n 3 mpi_sum 3        The argument, if given, is the number of ranks to insist on. */
#include "example.h"
#include <lanewise/partial.h>
#include <mpi.h>

enum { LENGTH = 1000003 };

static float *make_part(size_t first, size_t n)
{
    float *x = malloc((n + 1) * sizeof *x);
    for (size_t i = 0; x && i < n; i++)
        x[i] = noise(first + i) * (float)(1 << (first + i) % 13);
    return x ? x : (abort(), NULL);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void join(void *left, void *right, int *count, MPI_Datatype *type)
{
    (void)type;
    for (size_t at = 0; at < (size_t)*count * lw_partial_size(); at += lw_partial_size())
        check(lw_partial_join((char *)left + at, (char *)right + at, (char *)right + at));
}

static size_t start_of_part(int rank, int ranks)
{
    return rank == ranks ? LENGTH
                         : LENGTH / lw_partial_split() * (size_t)rank / (size_t)ranks * lw_partial_split();
}

static float distributed_sum(int rank, int ranks)
{
    size_t first = start_of_part(rank, ranks), n = start_of_part(rank + 1, ranks) - first;
    float *x = make_part(first, n), sum;
    void *partial = malloc(lw_partial_size());
    check(lw_partial_sum(LW_F32, first, n, x, partial));

    MPI_Datatype type;
    MPI_Op in_rank_order;
    MPI_Type_contiguous((int)lw_partial_size(), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(join, /* commutes: */ false, &in_rank_order);
    MPI_Allreduce(MPI_IN_PLACE, partial, 1, type, in_rank_order, MPI_COMM_WORLD);
    MPI_Op_free(&in_rank_order);
    MPI_Type_free(&type);

    check(lw_partial_total(LW_F32, LENGTH, partial, &sum));
    free(partial);
    free(x);
    return sum;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 1)
        expect_near("the number of ranks", ranks, strtod(argv[1], NULL), 0);

    float sum = distributed_sum(rank, ranks), *whole = make_part(0, LENGTH),
          alone = lw_sum_f32(LENGTH, whole);
    expect_near("the sum", sum, alone, 0);
    if (rank == 0)
        printf("%d ranks give %a, and one process %a\n", ranks, sum, alone);
    free(whole);
    MPI_Finalize();
    return 0;
}
