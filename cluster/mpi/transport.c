/* MPI's blocking calls spin, and hang on a frozen rank, so all traffic is started and then polled.
 * An error in MPI ends the job, as is its default. */
#include "cluster/transport.h"

#include <glib.h>
#include <mpi.h>

enum { FINISH_NAP_US = 200 };

typedef struct {
    Parcel parcel;
    MPI_Request request;
} Transfer;

static GQueue sending = G_QUEUE_INIT; /* Transfer */
static GQueue receiving = G_QUEUE_INIT;
static size_t *backlogs; /* by rank */

static uint32_t start(uint32_t *own_rank) {
    int rank = 0;
    int count = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    backlogs = g_new0(size_t, count);
    *own_rank = (uint32_t)rank;
    return (uint32_t)count;
}

static void gather(const void *own, void *all, size_t size) {
    MPI_Gather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD);
}

/* The synchronous mode completes only on receipt, which `backlog` and `finish` rely on. */
static void send(const Parcel *parcel) {
    Transfer *transfer = g_new(Transfer, 1);
    transfer->parcel = *parcel;
    MPI_Issend(parcel->bytes, (int)parcel->size, MPI_BYTE, (int)parcel->rank, (int)parcel->tag,
               MPI_COMM_WORLD, &transfer->request);
    g_queue_push_tail(&sending, transfer);
    backlogs[parcel->rank] += parcel->size;
}

static bool is_complete(MPI_Request *request) {
    int flag = 0;
    MPI_Test(request, &flag, MPI_STATUS_IGNORE);
    return flag != 0;
}

/* Stops at the first send that is still under way, and moves it to the back, so that neither many
 * sends nor a frozen receiver make a poll dear. */
static void retire_sends(void) {
    for (Transfer *transfer = NULL; (transfer = g_queue_pop_head(&sending)) != NULL;) {
        if (!is_complete(&transfer->request)) {
            g_queue_push_tail(&sending, transfer);
            return;
        }
        backlogs[transfer->parcel.rank] -= transfer->parcel.size;
        transfer->parcel.release(transfer->parcel.owner);
        g_free(transfer);
    }
}

static void begin_receipt(void) {
    int has_arrived = 0;
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_arrived, &message, &status);
    if (has_arrived) {
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        void *bytes = g_malloc((size_t)size);
        Transfer *transfer = g_new(Transfer, 1);
        transfer->parcel = (Parcel){(uint32_t)status.MPI_SOURCE,
                                    (uint32_t)status.MPI_TAG,
                                    bytes,
                                    (size_t)size,
                                    g_free,
                                    bytes};
        MPI_Imrecv(bytes, size, MPI_BYTE, &message, &transfer->request);
        g_queue_push_tail(&receiving, transfer);
    }
}

static bool is_first_from_its_rank(const GList *node) {
    uint32_t rank = ((Transfer *)node->data)->parcel.rank;
    for (node = node->prev; node != NULL; node = node->prev) {
        if (((Transfer *)node->data)->parcel.rank == rank) {
            return false;
        }
    }
    return true;
}

static bool receive(Parcel *parcel) {
    retire_sends();
    begin_receipt();
    for (GList *node = receiving.head; node != NULL; node = node->next) {
        Transfer *transfer = node->data;
        if (is_first_from_its_rank(node) && is_complete(&transfer->request)) {
            *parcel = transfer->parcel;
            g_free(transfer);
            g_queue_delete_link(&receiving, node);
            return true;
        }
    }
    return false;
}

static size_t backlog(uint32_t rank) { return backlogs[rank]; }

/* A rank enters the barrier when all that it sent has been received, so after the barrier nothing
 * is in flight. */
static void finish(double patience_s, int status) {
    double deadline = MPI_Wtime() + patience_s;
    MPI_Request barrier = MPI_REQUEST_NULL;
    bool has_entered = false;
    while (!has_entered || receiving.length > 0 || !is_complete(&barrier)) {
        for (Parcel parcel; receive(&parcel);) {
            parcel.release(parcel.owner);
        }
        if (!has_entered && sending.length == 0) {
            MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
            has_entered = true;
        }
        if (MPI_Wtime() > deadline) {
            MPI_Abort(MPI_COMM_WORLD, status);
        }
        g_usleep(FINISH_NAP_US);
    }
    MPI_Finalize();
}

const Transport facet_transport = {FACET_VERSION, start, gather, send, receive, backlog, finish};
