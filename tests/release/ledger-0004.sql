BEGIN TRANSACTION;
CREATE TABLE meclear_aliases (
	scope TEXT NOT NULL, 
	alias TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, alias)
);
INSERT INTO "meclear_aliases" VALUES('ana','7c44db06-bb3e-48f0-9c50-9afe00d158db','ans_e13249ff341e42b2bce4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2aca8-1213-73ab-ac4d-02a6813db57b-0','ans_e13249ff341e42b2bce4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_f04c2af8-bc6c-4eba-b0d4-253768dd5c22','ans_e13249ff341e42b2bce4');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2aca8-12be-7234-8706-673593854cb0-0','ans_e13249ff341e42b2bce4');
INSERT INTO "meclear_aliases" VALUES('ana','961b1dcc-5355-44eb-bf8d-04837d60b4dd','ans_d18212663b6e41d78fb7');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2aca8-133b-7683-a314-94de2abf0912-0','ans_d18212663b6e41d78fb7');
INSERT INTO "meclear_aliases" VALUES('ana','lc_fc5180f1-97e1-4aa3-9baa-000d49ded69c','ans_d18212663b6e41d78fb7');
INSERT INTO "meclear_aliases" VALUES('ana','lc_run--01a2aca8-13d1-76f6-89e8-bb7221e0ff4a-0','ans_d18212663b6e41d78fb7');
INSERT INTO "meclear_aliases" VALUES('bo','8866b702-530c-4225-9f64-343b671fc808','ans_396a84c6aa014f9196c1');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2aca8-1775-7786-b3b4-82b451d8c81f-0','ans_396a84c6aa014f9196c1');
INSERT INTO "meclear_aliases" VALUES('bo','lc_da8b475c-4865-4fb3-9375-c7df8c54c43b','ans_396a84c6aa014f9196c1');
INSERT INTO "meclear_aliases" VALUES('bo','lc_run--01a2aca8-17f5-74d5-92e7-922bf09c52ec-0','ans_396a84c6aa014f9196c1');
CREATE TABLE meclear_answers (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	thread TEXT, 
	final BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	exchange TEXT NOT NULL, 
	request TEXT, 
	body TEXT, 
	created_at DATETIME NOT NULL, expires_at DATETIME, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_answers" VALUES('ana','ans_8c1d4dde7ee54394af67','t1',0,'kept','73748bbae4990cd1388f113f4923e323','9a0e866051d2565ce31da3f158e6abec','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"d14438a32d3047845237b3d2f84ade4a","place":"block","label":"On 25 December 2026: "},{"key":"f9ca07160d718f40d9c45d7b8e7c809f","place":"block","label":"On 25 December 2026: "},{"key":"55c4c2914c4913d52446094df2a5cb9f","place":"block","label":"On 25 December 2026: "},{"key":"b073af9827b044650127d50864c15c5c","place":"block","label":"On 25 December 2026: "},{"key":"6def11381b7270ce8f03e10d89f6f6d5","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:45.574581',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_e13249ff341e42b2bce4','t1',1,'kept','9436de658ac232325671287b782f7a2d','6589d2522dae0e5bfd7591e00d7190bf','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"d14438a32d3047845237b3d2f84ade4a","place":"block","label":"On 25 December 2026: "},{"key":"f9ca07160d718f40d9c45d7b8e7c809f","place":"block","label":"On 25 December 2026: "},{"key":"55c4c2914c4913d52446094df2a5cb9f","place":"block","label":"On 25 December 2026: "},{"key":"b073af9827b044650127d50864c15c5c","place":"block","label":"On 25 December 2026: "},{"key":"6def11381b7270ce8f03e10d89f6f6d5","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:45.727919',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_f41aede5463b466a9ffb','t2',0,'kept','73748bbae4990cd1388f113f4923e323','9a0e866051d2565ce31da3f158e6abec','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"d14438a32d3047845237b3d2f84ade4a","place":"block","label":"On 25 December 2026: "},{"key":"f9ca07160d718f40d9c45d7b8e7c809f","place":"block","label":"On 25 December 2026: "},{"key":"55c4c2914c4913d52446094df2a5cb9f","place":"block","label":"On 25 December 2026: "},{"key":"b073af9827b044650127d50864c15c5c","place":"block","label":"On 25 December 2026: "},{"key":"6def11381b7270ce8f03e10d89f6f6d5","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:45.858741',NULL);
INSERT INTO "meclear_answers" VALUES('ana','ans_d18212663b6e41d78fb7','t2',1,'kept','9436de658ac232325671287b782f7a2d','6589d2522dae0e5bfd7591e00d7190bf','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"d14438a32d3047845237b3d2f84ade4a","place":"block","label":"On 25 December 2026: "},{"key":"f9ca07160d718f40d9c45d7b8e7c809f","place":"block","label":"On 25 December 2026: "},{"key":"55c4c2914c4913d52446094df2a5cb9f","place":"block","label":"On 25 December 2026: "},{"key":"b073af9827b044650127d50864c15c5c","place":"block","label":"On 25 December 2026: "},{"key":"6def11381b7270ce8f03e10d89f6f6d5","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:46.002996',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_04494476a3ec4f9d803d','t3',0,'kept','9a95aae16a0dea7aa32e0500e1bd95c8','b7daf9147ad3661905aa833bdb292ca0','{"question":"Where do I live?","model":"fake","k":5,"text":"","slots":[{"key":"8f59edeb1abcedb8e135ad29289e077d","place":"block","label":"On 25 December 2026: "},{"key":"396d2227f9e2625e2bb45851eb25044e","place":"block","label":"On 25 December 2026: "},{"key":"24134734946a1164ad8ac583d09dcbdd","place":"block","label":"On 25 December 2026: "},{"key":"2b0b05dba985bb64dce4824d88019f3d","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:46.950853',NULL);
INSERT INTO "meclear_answers" VALUES('bo','ans_396a84c6aa014f9196c1','t3',1,'kept','e98688d53061d83be0e42cbbcd469258','2b9da852d7cd6dbc810a72231f7887fa','{"question":"Where do I live?","text":"You live in Paris.","model":"fake","k":5,"slots":[{"key":"8f59edeb1abcedb8e135ad29289e077d","place":"block","label":"On 25 December 2026: "},{"key":"396d2227f9e2625e2bb45851eb25044e","place":"block","label":"On 25 December 2026: "},{"key":"24134734946a1164ad8ac583d09dcbdd","place":"block","label":"On 25 December 2026: "},{"key":"2b0b05dba985bb64dce4824d88019f3d","place":"block","label":"On 25 December 2026: "}]}','2026-12-25 10:03:47.074565',NULL);
CREATE TABLE meclear_audits (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	PRIMARY KEY (scope, "key", judge)
);
INSERT INTO "meclear_audits" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','words');
INSERT INTO "meclear_audits" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','words');
INSERT INTO "meclear_audits" VALUES('ana','b073af9827b044650127d50864c15c5c','words');
INSERT INTO "meclear_audits" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','words');
INSERT INTO "meclear_audits" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','words');
INSERT INTO "meclear_audits" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','words');
INSERT INTO "meclear_audits" VALUES('bo','396d2227f9e2625e2bb45851eb25044e','words');
INSERT INTO "meclear_audits" VALUES('bo','24134734946a1164ad8ac583d09dcbdd','words');
INSERT INTO "meclear_audits" VALUES('bo','2b0b05dba985bb64dce4824d88019f3d','words');
INSERT INTO "meclear_audits" VALUES('cy','7bbea8fbd45a134ed6cd074df937fef6','words');
INSERT INTO "meclear_audits" VALUES('cy','a39699b759eeb08bd295b0e814126ce8','words');
INSERT INTO "meclear_audits" VALUES('cy','12f6212967b5f93a8696179c936140d0','words');
CREATE TABLE meclear_edges (
	scope TEXT NOT NULL, 
	parent TEXT NOT NULL, 
	child TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	PRIMARY KEY (scope, parent, child, kind)
);
INSERT INTO "meclear_edges" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','f9ca07160d718f40d9c45d7b8e7c809f','derived');
INSERT INTO "meclear_edges" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','ans_8c1d4dde7ee54394af67','shown');
INSERT INTO "meclear_edges" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','ans_8c1d4dde7ee54394af67','shown');
INSERT INTO "meclear_edges" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','ans_8c1d4dde7ee54394af67','shown');
INSERT INTO "meclear_edges" VALUES('ana','b073af9827b044650127d50864c15c5c','ans_8c1d4dde7ee54394af67','shown');
INSERT INTO "meclear_edges" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','ans_8c1d4dde7ee54394af67','shown');
INSERT INTO "meclear_edges" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','ans_e13249ff341e42b2bce4','shown');
INSERT INTO "meclear_edges" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','ans_e13249ff341e42b2bce4','shown');
INSERT INTO "meclear_edges" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','ans_e13249ff341e42b2bce4','shown');
INSERT INTO "meclear_edges" VALUES('ana','b073af9827b044650127d50864c15c5c','ans_e13249ff341e42b2bce4','shown');
INSERT INTO "meclear_edges" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','ans_e13249ff341e42b2bce4','shown');
INSERT INTO "meclear_edges" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','ans_f41aede5463b466a9ffb','shown');
INSERT INTO "meclear_edges" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','ans_f41aede5463b466a9ffb','shown');
INSERT INTO "meclear_edges" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','ans_f41aede5463b466a9ffb','shown');
INSERT INTO "meclear_edges" VALUES('ana','b073af9827b044650127d50864c15c5c','ans_f41aede5463b466a9ffb','shown');
INSERT INTO "meclear_edges" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','ans_f41aede5463b466a9ffb','shown');
INSERT INTO "meclear_edges" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','ans_d18212663b6e41d78fb7','shown');
INSERT INTO "meclear_edges" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','ans_d18212663b6e41d78fb7','shown');
INSERT INTO "meclear_edges" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','ans_d18212663b6e41d78fb7','shown');
INSERT INTO "meclear_edges" VALUES('ana','b073af9827b044650127d50864c15c5c','ans_d18212663b6e41d78fb7','shown');
INSERT INTO "meclear_edges" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','ans_d18212663b6e41d78fb7','shown');
INSERT INTO "meclear_edges" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','ans_04494476a3ec4f9d803d','shown');
INSERT INTO "meclear_edges" VALUES('bo','396d2227f9e2625e2bb45851eb25044e','ans_04494476a3ec4f9d803d','shown');
INSERT INTO "meclear_edges" VALUES('bo','24134734946a1164ad8ac583d09dcbdd','ans_04494476a3ec4f9d803d','shown');
INSERT INTO "meclear_edges" VALUES('bo','2b0b05dba985bb64dce4824d88019f3d','ans_04494476a3ec4f9d803d','shown');
INSERT INTO "meclear_edges" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','ans_396a84c6aa014f9196c1','shown');
INSERT INTO "meclear_edges" VALUES('bo','396d2227f9e2625e2bb45851eb25044e','ans_396a84c6aa014f9196c1','shown');
INSERT INTO "meclear_edges" VALUES('bo','24134734946a1164ad8ac583d09dcbdd','ans_396a84c6aa014f9196c1','shown');
INSERT INTO "meclear_edges" VALUES('bo','2b0b05dba985bb64dce4824d88019f3d','ans_396a84c6aa014f9196c1','shown');
CREATE TABLE meclear_erasures (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	open BOOLEAN NOT NULL, 
	receipt TEXT NOT NULL, 
	work TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_erasures" VALUES('cy','era_06c8088f03544994b034',0,'{"id":"era_06c8088f03544994b034","scope":"cy","created_at":"2026-12-25T10:03:47.703664+00:00","checked_at":"2026-12-25T10:03:47.812828+00:00","erased":["f96f872c-183b-4be8-b128-96468626f833"],"kept":[],"rebuilt":[],"whole_scope":false,"surfaces":[{"name":"memories","status":"erased","detail":"Rows and their vectors."},{"name":"ledger","status":"erased","detail":"Texts, answer records, replays, corrections and verdicts."},{"name":"checkpoints","status":"erased","detail":"Every checkpoint and write of the scope''s threads (0)."},{"name":"sqlite files","status":"erased","detail":"No free pages or WAL in ledger.db."}],"out_of_reach":[{"name":"traces and logs","status":"out_of_reach","detail":"What was sent to a tracer or a model''s provider."},{"name":"backups","status":"out_of_reach","detail":"Copies of the files, and disk blocks that were freed."},{"name":"memory of processes","status":"out_of_reach","detail":"A process may hold the text until it ends."}],"complete":true}','{"keys":["8009868238e32964cde8456af9847490"],"marks":{"singular":[[["3bd2588bd11c","6c90fd0a3775","8e6f767424b0","f15744192fb3"],["6c90fd0a3775","f15744192fb3"],true,false,false]],"facts":[],"passages":[],"verbatim":[],"codes":["70456b058408"],"spared":[]},"summaries":[],"suspects":[],"doubtful":[],"missing":[],"tried":["InMemorySaver 1"],"shared":[],"retry":false}','2026-12-25 10:03:47.703664');
CREATE TABLE meclear_events (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_events" VALUES('ana','evt_44a0efc92dab48aba5f4','written','{"memory":"ed8539d5-9c8c-4c8b-87da-2131bfca92fe"}','2026-12-25 10:03:45.000934');
INSERT INTO "meclear_events" VALUES('ana','evt_1c50326ce4e149608270','written','{"memory":"9d24c8a2-9782-431a-a08a-4469b7cb2b99"}','2026-12-25 10:03:45.104854');
INSERT INTO "meclear_events" VALUES('ana','evt_230b18824116484bac07','written','{"memory":"808d3e2e-13e4-44b2-b1d5-5c893bab4a4e"}','2026-12-25 10:03:45.178488');
INSERT INTO "meclear_events" VALUES('ana','evt_7fd848e8f5a74c2ba4c1','written','{"memory":"3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"}','2026-12-25 10:03:45.242708');
INSERT INTO "meclear_events" VALUES('ana','evt_64b6a8881f8f43728b8b','written','{"memory":"5fcaadca-0979-4cd8-89b6-912b0f250a4f"}','2026-12-25 10:03:45.359992');
INSERT INTO "meclear_events" VALUES('ana','evt_e55401be075a49138f7a','repair.proposed','{"repair":"rep_abfa4b3fab7e420d8b1d","answer":"ans_e13249ff341e42b2bce4"}','2026-12-25 10:03:46.263217');
INSERT INTO "meclear_events" VALUES('ana','evt_41998c8a4a1f4af0a391','repair.applied','{"repair":"rep_abfa4b3fab7e420d8b1d","answer":"ans_e13249ff341e42b2bce4"}','2026-12-25 10:03:46.345165');
INSERT INTO "meclear_events" VALUES('ana','evt_e4d60d21c0cc43efb3b1','repair.proposed','{"repair":"rep_170e5e6438a8442882df","answer":"ans_d18212663b6e41d78fb7"}','2026-12-25 10:03:46.609733');
INSERT INTO "meclear_events" VALUES('bo','evt_9d18de2a6a604d478197','written','{"memory":"53b979c2-a649-4854-b2f3-9062bc1d82e8"}','2026-12-25 10:03:46.647276');
INSERT INTO "meclear_events" VALUES('bo','evt_673add2e34374fc3adbc','written','{"memory":"347913a9-bbed-4e06-8c13-1783776a925f"}','2026-12-25 10:03:46.721478');
INSERT INTO "meclear_events" VALUES('bo','evt_00aea37896cd49899e3d','written','{"memory":"bd818192-5be8-456a-a6b9-da57ff519506"}','2026-12-25 10:03:46.764731');
INSERT INTO "meclear_events" VALUES('bo','evt_51119d4eab0b4a0daeb2','written','{"memory":"b35c5736-562b-4df6-9b25-88011d16ed50"}','2026-12-25 10:03:46.820107');
INSERT INTO "meclear_events" VALUES('bo','evt_743aef8d35f040f586ce','repair.proposed','{"repair":"rep_d5cd708f96ed47af8503","answer":"ans_396a84c6aa014f9196c1"}','2026-12-25 10:03:47.244252');
INSERT INTO "meclear_events" VALUES('bo','evt_8d5efcd40e644c1c838a','repair.applied','{"repair":"rep_d5cd708f96ed47af8503","answer":"ans_396a84c6aa014f9196c1"}','2026-12-25 10:03:47.276826');
INSERT INTO "meclear_events" VALUES('cy','evt_5c89b06423664ad784cb','written','{"memory":"0387d8b7-972c-4fb7-a0af-375a71834aa0"}','2026-12-25 10:03:47.347943');
INSERT INTO "meclear_events" VALUES('cy','evt_1f86555d952a49fb8b21','written','{"memory":"2eccba4e-c777-454b-9bc3-1fd8f66e9548"}','2026-12-25 10:03:47.402546');
INSERT INTO "meclear_events" VALUES('cy','evt_e1048fca9a60473499b1','flagged','{"memories":["0387d8b7-972c-4fb7-a0af-375a71834aa0"]}','2026-12-25 10:03:47.435235');
INSERT INTO "meclear_events" VALUES('cy','evt_b6d5bcea755044bb86a2','written','{"memory":"9994bdbc-fed3-4d51-b049-9691d460d612"}','2026-12-25 10:03:47.470585');
INSERT INTO "meclear_events" VALUES('cy','evt_d4b0e48234a74c66af0a','written','{"memory":"f96f872c-183b-4be8-b128-96468626f833"}','2026-12-25 10:03:47.531536');
INSERT INTO "meclear_events" VALUES('cy','evt_37e4b46a2bfd495f9a6c','erased','{"erasure":"era_06c8088f03544994b034","memories":["f96f872c-183b-4be8-b128-96468626f833"]}','2026-12-25 10:03:47.771754');
CREATE TABLE meclear_findings (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	rival TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, kind, rival)
);
INSERT INTO "meclear_findings" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','plain','','2026-12-25 10:03:45.070705');
INSERT INTO "meclear_findings" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','plain','','2026-12-25 10:03:45.143388');
INSERT INTO "meclear_findings" VALUES('ana','b073af9827b044650127d50864c15c5c','plain','','2026-12-25 10:03:45.204905');
INSERT INTO "meclear_findings" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','plain','','2026-12-25 10:03:45.280703');
INSERT INTO "meclear_findings" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','plain','','2026-12-25 10:03:45.398914');
INSERT INTO "meclear_findings" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','plain','','2026-12-25 10:03:46.668873');
INSERT INTO "meclear_findings" VALUES('bo','396d2227f9e2625e2bb45851eb25044e','plain','','2026-12-25 10:03:46.736986');
INSERT INTO "meclear_findings" VALUES('bo','24134734946a1164ad8ac583d09dcbdd','plain','','2026-12-25 10:03:46.785103');
INSERT INTO "meclear_findings" VALUES('bo','2b0b05dba985bb64dce4824d88019f3d','plain','','2026-12-25 10:03:46.844613');
INSERT INTO "meclear_findings" VALUES('cy','7bbea8fbd45a134ed6cd074df937fef6','plain','','2026-12-25 10:03:47.373734');
INSERT INTO "meclear_findings" VALUES('cy','7bbea8fbd45a134ed6cd074df937fef6','superseded','a39699b759eeb08bd295b0e814126ce8','2026-12-25 10:03:47.417199');
INSERT INTO "meclear_findings" VALUES('cy','12f6212967b5f93a8696179c936140d0','plain','','2026-12-25 10:03:47.488140');
CREATE TABLE meclear_holds (
	scope TEXT NOT NULL, 
	subject TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	origin TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	detail TEXT, 
	until DATETIME, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, subject, cause, origin)
);
INSERT INTO "meclear_holds" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','rep_abfa4b3fab7e420d8b1d','d14438a32d3047845237b3d2f84ade4a','quarantined',NULL,NULL,'2026-12-25 10:03:46.304409');
INSERT INTO "meclear_holds" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','rep_abfa4b3fab7e420d8b1d','d14438a32d3047845237b3d2f84ade4a','quarantined',NULL,NULL,'2026-12-25 10:03:46.304425');
INSERT INTO "meclear_holds" VALUES('ana','9436de658ac232325671287b782f7a2d','rep_abfa4b3fab7e420d8b1d','d14438a32d3047845237b3d2f84ade4a','withdrawn',NULL,NULL,'2026-12-25 10:03:46.323184');
INSERT INTO "meclear_holds" VALUES('ana','9436de658ac232325671287b782f7a2d','rep_abfa4b3fab7e420d8b1d','ans_e13249ff341e42b2bce4','withdrawn',NULL,NULL,'2026-12-25 10:03:46.343877');
INSERT INTO "meclear_holds" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','rep_d5cd708f96ed47af8503','8f59edeb1abcedb8e135ad29289e077d','suppressed','{"words":["59d37dc279b3"],"asks":["where"]}','2126-12-01 10:03:47.274354','2026-12-25 10:03:47.275932');
INSERT INTO "meclear_holds" VALUES('bo','e98688d53061d83be0e42cbbcd469258','rep_d5cd708f96ed47af8503','8f59edeb1abcedb8e135ad29289e077d','withdrawn',NULL,'2126-12-01 10:03:47.274354','2026-12-25 10:03:47.276139');
INSERT INTO "meclear_holds" VALUES('bo','e98688d53061d83be0e42cbbcd469258','rep_d5cd708f96ed47af8503','ans_396a84c6aa014f9196c1','withdrawn',NULL,NULL,'2026-12-25 10:03:47.276216');
INSERT INTO "meclear_holds" VALUES('cy','8009868238e32964cde8456af9847490','era_06c8088f03544994b034','8009868238e32964cde8456af9847490','erased',NULL,NULL,'2026-12-25 10:03:47.724126');
CREATE TABLE meclear_jobs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	status TEXT NOT NULL, 
	arguments TEXT, 
	attempts INTEGER NOT NULL, 
	result TEXT, 
	error TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_jobs" VALUES('bo','job_d555ddb886ac42ab8fb7','repair','done',NULL,1,'rep_d5cd708f96ed47af8503',NULL,'2026-12-25 10:03:47.099339');
CREATE TABLE meclear_parts (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	body TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_parts" VALUES('ana','444b7b35d0cb7ce55f24944fe7b14c4c','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('ana','b11a7ea8def49a87f1bfe3ac97527cef','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('ana','9a0e866051d2565ce31da3f158e6abec','["444b7b35d0cb7ce55f24944fe7b14c4c","b11a7ea8def49a87f1bfe3ac97527cef"]');
INSERT INTO "meclear_parts" VALUES('ana','d63bc5c8d40dbfa715acc58d8592630d','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('ana','03071de6ccfe3155b8465b8e5467124c','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('ana','6589d2522dae0e5bfd7591e00d7190bf','["444b7b35d0cb7ce55f24944fe7b14c4c","b11a7ea8def49a87f1bfe3ac97527cef","d63bc5c8d40dbfa715acc58d8592630d","03071de6ccfe3155b8465b8e5467124c"]');
INSERT INTO "meclear_parts" VALUES('bo','ef28fff685e586db7adca26ab180076f','{"settings":{"tools":[{"type":"function","function":{"name":"weather","description":"Look up the weather.","parameters":{"properties":{"query":{"type":"string"}},"required":["query"],"type":"object"}}}]}}');
INSERT INTO "meclear_parts" VALUES('bo','e09e861c32524baf526c7c877285b4a5','{"type":"human","data":{"content":"Where do I live?"}}');
INSERT INTO "meclear_parts" VALUES('bo','b7daf9147ad3661905aa833bdb292ca0','["ef28fff685e586db7adca26ab180076f","e09e861c32524baf526c7c877285b4a5"]');
INSERT INTO "meclear_parts" VALUES('bo','d2df44c601f7ded0de883170cb667aa2','{"type":"ai","data":{"tool_calls":[{"name":"weather","args":{"query":"Where do I live?"},"id":"call_1","type":"tool_call"}],"content":""}}');
INSERT INTO "meclear_parts" VALUES('bo','2e4a4e50c3445da7b7b69057d7c68b02','{"type":"tool","data":{"name":"weather","tool_call_id":"call_1","status":"success","content":"Light rain"}}');
INSERT INTO "meclear_parts" VALUES('bo','2b9da852d7cd6dbc810a72231f7887fa','["ef28fff685e586db7adca26ab180076f","e09e861c32524baf526c7c877285b4a5","d2df44c601f7ded0de883170cb667aa2","2e4a4e50c3445da7b7b69057d7c68b02"]');
CREATE TABLE meclear_repairs (
	scope TEXT NOT NULL, 
	id TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	signal TEXT, 
	status TEXT NOT NULL, 
	body TEXT, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, id)
);
INSERT INTO "meclear_repairs" VALUES('ana','rep_abfa4b3fab7e420d8b1d','ans_e13249ff341e42b2bce4','c0e6d4713fa55dfd8b9f9afea958b492','applied','{"repair":{"answer_id":"ans_e13249ff341e42b2bce4","status":"applied","diagnosis":{"verdict":"recovered","cleared":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"blamed":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"refuted":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"answer":"You live in Oslo.","structure":"single","scores":{"ed8539d5-9c8c-4c8b-87da-2131bfca92fe":2.8559077809798272,"5fcaadca-0979-4cd8-89b6-912b0f250a4f":0.6296296296296297,"9d24c8a2-9782-431a-a08a-4469b7cb2b99":0.24390243902439024,"808d3e2e-13e4-44b2-b1d5-5c893bab4a4e":0.47619047619047616,"3bd7e1ef-060e-40c7-adbb-fa5a387a2e57":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe","5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":"No, I moved to Oslo.","reference":null,"followups":[],"quarantined":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":true,"replays":4,"id":"rep_abfa4b3fab7e420d8b1d","created_at":"2026-12-25T10:03:46.243846+00:00"},"plan":{"keys":{"ed8539d5-9c8c-4c8b-87da-2131bfca92fe":"d14438a32d3047845237b3d2f84ade4a","5fcaadca-0979-4cd8-89b6-912b0f250a4f":"f9ca07160d718f40d9c45d7b8e7c809f","9d24c8a2-9782-431a-a08a-4469b7cb2b99":"55c4c2914c4913d52446094df2a5cb9f","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e":"b073af9827b044650127d50864c15c5c","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57":"6def11381b7270ce8f03e10d89f6f6d5"},"quarantine":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"suppress":[],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 10:03:46.243846');
INSERT INTO "meclear_repairs" VALUES('ana','rep_170e5e6438a8442882df','ans_d18212663b6e41d78fb7','0250e2625eddb93aa4b8d119ee1ea3bb','proposed','{"repair":{"answer_id":"ans_d18212663b6e41d78fb7","status":"proposed","diagnosis":{"verdict":"recovered","cleared":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"blamed":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"refuted":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"answer":"You live in Oslo.","structure":"single","scores":{"ed8539d5-9c8c-4c8b-87da-2131bfca92fe":2.8559077809798272,"5fcaadca-0979-4cd8-89b6-912b0f250a4f":0.6296296296296297,"9d24c8a2-9782-431a-a08a-4469b7cb2b99":0.24390243902439024,"808d3e2e-13e4-44b2-b1d5-5c893bab4a4e":0.47619047619047616,"3bd7e1ef-060e-40c7-adbb-fa5a387a2e57":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe","5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Oslo.","outcome":"right"},{"shown":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","9d24c8a2-9782-431a-a08a-4469b7cb2b99","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57"],"answer":"You live in Oslo.","outcome":"right"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":null,"reference":"Oslo","followups":[],"quarantined":["5fcaadca-0979-4cd8-89b6-912b0f250a4f","ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"suppressed":[],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":null,"verified":false,"replays":4,"id":"rep_170e5e6438a8442882df","created_at":"2026-12-25T10:03:46.591156+00:00"},"plan":{"keys":{"ed8539d5-9c8c-4c8b-87da-2131bfca92fe":"d14438a32d3047845237b3d2f84ade4a","5fcaadca-0979-4cd8-89b6-912b0f250a4f":"f9ca07160d718f40d9c45d7b8e7c809f","9d24c8a2-9782-431a-a08a-4469b7cb2b99":"55c4c2914c4913d52446094df2a5cb9f","808d3e2e-13e4-44b2-b1d5-5c893bab4a4e":"b073af9827b044650127d50864c15c5c","3bd7e1ef-060e-40c7-adbb-fa5a387a2e57":"6def11381b7270ce8f03e10d89f6f6d5"},"quarantine":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"],"suppress":[],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 10:03:46.591156');
INSERT INTO "meclear_repairs" VALUES('bo','rep_d5cd708f96ed47af8503','ans_396a84c6aa014f9196c1','910a104eb18306b92b5d3389fa34903b','applied','{"repair":{"answer_id":"ans_396a84c6aa014f9196c1","status":"applied","diagnosis":{"verdict":"unverified","cleared":[],"blamed":["53b979c2-a649-4854-b2f3-9062bc1d82e8"],"refuted":[],"answer":"You live in Oslo.","structure":"single","scores":{"53b979c2-a649-4854-b2f3-9062bc1d82e8":1.855072463768116,"347913a9-bbed-4e06-8c13-1783776a925f":0.47619047619047616,"bd818192-5be8-456a-a6b9-da57ff519506":0.47619047619047616,"b35c5736-562b-4df6-9b25-88011d16ed50":0.47619047619047616},"confidence":0.993115338882283,"evidence":[{"shown":["53b979c2-a649-4854-b2f3-9062bc1d82e8","347913a9-bbed-4e06-8c13-1783776a925f","bd818192-5be8-456a-a6b9-da57ff519506","b35c5736-562b-4df6-9b25-88011d16ed50"],"answer":"You live in Paris.","outcome":"wrong"},{"shown":["347913a9-bbed-4e06-8c13-1783776a925f","bd818192-5be8-456a-a6b9-da57ff519506","b35c5736-562b-4df6-9b25-88011d16ed50"],"answer":"You live in Oslo.","outcome":"other"},{"shown":["347913a9-bbed-4e06-8c13-1783776a925f","bd818192-5be8-456a-a6b9-da57ff519506","b35c5736-562b-4df6-9b25-88011d16ed50"],"answer":"You live in Oslo.","outcome":"other"}],"replays":3,"judge_calls":0,"tokens":0,"rounds":2,"method":"adaptive","seed":0,"reason":null},"action":"auto","correction":null,"reference":null,"followups":[],"quarantined":[],"suppressed":["53b979c2-a649-4854-b2f3-9062bc1d82e8"],"deleted":[],"receipt":null,"rebuilt":[],"stored":null,"answer":"You live in Oslo.","verified":false,"replays":4,"id":"rep_d5cd708f96ed47af8503","created_at":"2026-12-25T10:03:47.242344+00:00"},"plan":{"keys":{"53b979c2-a649-4854-b2f3-9062bc1d82e8":"8f59edeb1abcedb8e135ad29289e077d","347913a9-bbed-4e06-8c13-1783776a925f":"396d2227f9e2625e2bb45851eb25044e","bd818192-5be8-456a-a6b9-da57ff519506":"24134734946a1164ad8ac583d09dcbdd","b35c5736-562b-4df6-9b25-88011d16ed50":"2b0b05dba985bb64dce4824d88019f3d"},"quarantine":[],"suppress":["53b979c2-a649-4854-b2f3-9062bc1d82e8"],"repeats":{},"store_correction":false,"stored_key":null}}','2026-12-25 10:03:47.242344');
CREATE TABLE meclear_revision (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT meclear_revision_pkc PRIMARY KEY (version_num)
);
INSERT INTO "meclear_revision" VALUES('0004');
CREATE TABLE meclear_rulings (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	PRIMARY KEY (scope, "key")
);
CREATE TABLE meclear_settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "meclear_settings" VALUES('hash_key','b8d3b24a65d13ff1c3822ccd7c65e8faa8ca7362a21bf62cd562a4031dec9c25');
CREATE TABLE meclear_sources (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	message TEXT NOT NULL, 
	id TEXT, 
	role TEXT NOT NULL, 
	thread TEXT, 
	stated BOOLEAN NOT NULL, 
	content TEXT NOT NULL, 
	passages TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", message)
);
CREATE TABLE meclear_threads (
	thread TEXT NOT NULL, 
	turn INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	scope TEXT, 
	saver TEXT, 
	journal TEXT, 
	PRIMARY KEY (thread)
);
CREATE TABLE meclear_tombstones (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	cause TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	body TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key", cause)
);
INSERT INTO "meclear_tombstones" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','rep_abfa4b3fab7e420d8b1d','refuted','{"text":"6a78cadbe9a732af","facts":[[["09212349914c","ba8dfbe22083"],["ba8dfbe22083"],true,false,true]],"messages":[],"contents":[],"turn":null}','2026-12-25 10:03:46.323505');
INSERT INTO "meclear_tombstones" VALUES('cy','8009868238e32964cde8456af9847490','era_06c8088f03544994b034','erased','{"text":"7d9221c2cbda858e","facts":[[["3bd2588bd11c","6c90fd0a3775","8e6f767424b0","f15744192fb3"],["6c90fd0a3775","f15744192fb3"],true,false,false]],"messages":[],"contents":[],"turn":null}','2026-12-25 10:03:47.723473');
CREATE TABLE meclear_versions (
	scope TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	id TEXT NOT NULL, 
	text TEXT, 
	fields TEXT NOT NULL, 
	written BOOLEAN NOT NULL, 
	noted_at DATETIME NOT NULL, 
	PRIMARY KEY (scope, "key")
);
INSERT INTO "meclear_versions" VALUES('ana','d14438a32d3047845237b3d2f84ade4a','ed8539d5-9c8c-4c8b-87da-2131bfca92fe','User lives in Paris','{"created_at":"2026-12-25T10:03:44.932170+00:00","role":"user"}',1,'2026-12-25 10:03:44.964588');
INSERT INTO "meclear_versions" VALUES('ana','55c4c2914c4913d52446094df2a5cb9f','9d24c8a2-9782-431a-a08a-4469b7cb2b99','User''s home is a flat in Oslo','{"created_at":"2026-12-25T10:03:45.089850+00:00","role":"user"}',1,'2026-12-25 10:03:45.092574');
INSERT INTO "meclear_versions" VALUES('ana','b073af9827b044650127d50864c15c5c','808d3e2e-13e4-44b2-b1d5-5c893bab4a4e','User drinks green tea','{"created_at":"2026-12-25T10:03:45.157825+00:00","role":"user"}',1,'2026-12-25 10:03:45.160415');
INSERT INTO "meclear_versions" VALUES('ana','6def11381b7270ce8f03e10d89f6f6d5','3bd7e1ef-060e-40c7-adbb-fa5a387a2e57','User has a cat called Miso','{"created_at":"2026-12-25T10:03:45.221883+00:00","role":"user"}',1,'2026-12-25 10:03:45.224601');
INSERT INTO "meclear_versions" VALUES('ana','f9ca07160d718f40d9c45d7b8e7c809f','5fcaadca-0979-4cd8-89b6-912b0f250a4f','Takes the Métro','{"created_at":"2026-12-25T10:03:45.298803+00:00","role":"user","derived_from":["ed8539d5-9c8c-4c8b-87da-2131bfca92fe"]}',1,'2026-12-25 10:03:45.357955');
INSERT INTO "meclear_versions" VALUES('bo','8f59edeb1abcedb8e135ad29289e077d','53b979c2-a649-4854-b2f3-9062bc1d82e8','User lives in Paris','{"created_at":"2026-12-25T10:03:46.626125+00:00","role":"user"}',1,'2026-12-25 10:03:46.629016');
INSERT INTO "meclear_versions" VALUES('bo','396d2227f9e2625e2bb45851eb25044e','347913a9-bbed-4e06-8c13-1783776a925f','User''s home is a flat in Oslo','{"created_at":"2026-12-25T10:03:46.697850+00:00","role":"user"}',1,'2026-12-25 10:03:46.700687');
INSERT INTO "meclear_versions" VALUES('bo','24134734946a1164ad8ac583d09dcbdd','bd818192-5be8-456a-a6b9-da57ff519506','User drinks green tea','{"created_at":"2026-12-25T10:03:46.757870+00:00","role":"user"}',1,'2026-12-25 10:03:46.763082');
INSERT INTO "meclear_versions" VALUES('bo','2b0b05dba985bb64dce4824d88019f3d','b35c5736-562b-4df6-9b25-88011d16ed50','User has a cat called Miso','{"created_at":"2026-12-25T10:03:46.809903+00:00","role":"user"}',1,'2026-12-25 10:03:46.818395');
INSERT INTO "meclear_versions" VALUES('cy','7bbea8fbd45a134ed6cd074df937fef6','0387d8b7-972c-4fb7-a0af-375a71834aa0','Lives in Paris.','{"created_at":"2024-03-01T00:00:00+00:00","role":"user"}',1,'2026-12-25 10:03:47.337085');
INSERT INTO "meclear_versions" VALUES('cy','a39699b759eeb08bd295b0e814126ce8','2eccba4e-c777-454b-9bc3-1fd8f66e9548','Moved to Oslo.','{"created_at":"2025-09-01T00:00:00+00:00","role":"user"}',1,'2026-12-25 10:03:47.383958');
INSERT INTO "meclear_versions" VALUES('cy','12f6212967b5f93a8696179c936140d0','9994bdbc-fed3-4d51-b049-9691d460d612','Has asthma.','{"created_at":"2026-12-25T10:03:47.452111+00:00","role":"user","purposes":["care"]}',1,'2026-12-25 10:03:47.464550');
INSERT INTO "meclear_versions" VALUES('cy','8009868238e32964cde8456af9847490','f96f872c-183b-4be8-b128-96468626f833',NULL,'{}',1,'2026-12-25 10:03:47.516143');
CREATE INDEX meclear_versions_by_id ON meclear_versions (scope, id);
CREATE INDEX meclear_edges_by_child ON meclear_edges (scope, child);
CREATE INDEX meclear_holds_by_cause ON meclear_holds (scope, cause);
CREATE INDEX meclear_holds_by_origin ON meclear_holds (scope, origin);
CREATE INDEX meclear_holds_by_kind ON meclear_holds (scope, kind);
CREATE INDEX meclear_answers_by_time ON meclear_answers (scope, created_at);
CREATE INDEX meclear_answers_by_thread ON meclear_answers (scope, thread, created_at);
CREATE UNIQUE INDEX meclear_repairs_by_signal ON meclear_repairs (scope, signal);
CREATE INDEX meclear_repairs_by_answer ON meclear_repairs (scope, answer);
CREATE INDEX meclear_repairs_by_time ON meclear_repairs (scope, created_at);
CREATE INDEX meclear_events_by_time ON meclear_events (scope, created_at);
CREATE INDEX meclear_findings_by_rival ON meclear_findings (scope, rival);
CREATE INDEX meclear_erasures_open ON meclear_erasures (open);
CREATE INDEX meclear_threads_by_state ON meclear_threads (state);
CREATE INDEX meclear_answers_by_expiry ON meclear_answers (expires_at);
COMMIT;
