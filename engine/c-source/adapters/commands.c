/* The replication commands are the model's, and what they do to a slot is the tree's. */

typedef struct StartReplicationCmd
{
	char	   *slotname;
} StartReplicationCmd;

void
instead_AcquirePhysicalSlot(char *slotname)
{
	StartReplicationCmd command = {slotname};

	StartReplication_slot(&command);
}

void
instead_AlterSlotProperties(char *name, int failover, int two_phase)
{
#if PG_VERSION_NUM >= 180000
	bool		failover_on = failover == OPTION_ON;
	bool		two_phase_on = two_phase == OPTION_ON;

	ReplicationSlotAlter(name, failover == OPTION_NOT_GIVEN ? NULL : &failover_on,
						 two_phase == OPTION_NOT_GIVEN ? NULL : &two_phase_on);
#elif TREE_HAS(ReplicationSlotAlter)
	ReplicationSlotAlter(name, failover == OPTION_ON);
#else
	ereport(ERROR, errcode("42601"), errmsg("syntax error"));
#endif
}
